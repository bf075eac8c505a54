#pragma once

#include <vector>

#include "ptx/lexer.hpp"
#include "ptx/syntax.hpp"

namespace warpcheck::ptx {

/// Reads one variable, from its state space to its initializer.
Variable parse_variable(Lexer& lexer);

/// Reads `.reg .b32 a, b;` and the like. Linkage and scope are taken from `common`.
void parse_declaration(Lexer& lexer, const Variable& common, std::vector<Variable>& variables);

}  // namespace warpcheck::ptx
