// Small changes to one statement, like the slips that a kernel's author makes.
#pragma once

#include <string>
#include <vector>

#include "ptx/syntax.hpp"

namespace warpcheck::sim {

struct Mutant {
  std::size_t statement;
  /// Such as "store dropped".
  std::string change;
  /// The PTX that takes the statement's place, under the same guard.
  std::string replacement;
};

/// Always the same ones, in the same order.
std::vector<Mutant> mutants_of(const ptx::Body& body);

/// The function's body, changed if the starter asked for one of its mutants.
ptx::Body body_to_run(const ptx::Function& function);

}  // namespace warpcheck::sim
