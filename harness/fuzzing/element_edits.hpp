#pragma once

#include <warpcheck/protocol/coverage.hpp>

#include "engine/runner.hpp"

namespace warpcheck {

/// The problem with one element of one array changed: to an operand of the comparison if there is
/// one, or else to a value that code tends to treat apart. Null if that makes no problem.
ProblemPtr with_element_changed(const Target& target, const ProblemPtr& problem,
                                const protocol::NearMiss* miss, Random& random);

}  // namespace warpcheck
