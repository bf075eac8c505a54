// A problem as the arguments that a subject is given.
#pragma once

#include "model/case.hpp"
#include "model/operation.hpp"

namespace warpcheck {

Arguments arguments_of(const Problem& problem, const Contract& contract);

/// The value of a stride.
int64_t stride_of(const Problem& problem, const Operand& stride);

/// Ways to make the sizes or a pattern invalid. Most have the same position for every problem.
std::vector<InvalidArgument> invalid_arguments_of(const Problem& problem);

}  // namespace warpcheck
