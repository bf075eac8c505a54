// A problem as the arguments that a subject is given.
#pragma once

#include "model/case.hpp"
#include "model/operation.hpp"

namespace warpcheck {

Arguments arguments_of(const Problem& problem, const Contract& contract);

/// Their names. Those of a sparse result do not count, since the subject sizes them.
std::vector<std::string> empty_arrays(const Problem& problem, const Contract& contract);

/// The value of a stride. A case file has that of systems which are not interleaved.
int64_t stride_of(const Problem& problem, const Operand& stride, bool interleaved = false);

/// Ways to make the sizes or a pattern invalid. Most have the same position for every problem.
std::vector<InvalidArgument> invalid_arguments_of(const Problem& problem);

}  // namespace warpcheck
