// Whether the operands of a problem are what their declaration and the contract say.
#pragma once

#include "model/operation.hpp"

namespace warpcheck {

struct Flaw {
  std::string array;
  std::string cause;
};

/// An index that no problem may have. Arrays that it lacks as yet are passed over.
std::optional<Flaw> flaw_of(const Problem& problem);

/// With no solution yet: outside the contract, or a demand that depends on the order of columns.
Expectation admit(const Problem& problem, const Contract& contract);

}  // namespace warpcheck
