// C++ names, made short enough to read.
#pragma once

#include <string>
#include <string_view>

namespace warpcheck::protocol {

/// With its scopes, but no result, template arguments or parameters: "solver::Ilu::apply".
std::string bare_name(std::string_view demangled);

/// A long name loses its deepest template arguments: "launch<ParallelFor<...>>".
std::string shortened(std::string_view demangled);

}  // namespace warpcheck::protocol
