#pragma once

#include <warpcheck/protocol/coverage.hpp>

#include "model/operation.hpp"

namespace warpcheck {

/// Changes one element of one array: to an operand of the comparison if there is one, or else to a
/// value that code tends to treat apart. False if that leaves no problem.
bool change_element(Problem& problem, const Contract& contract, const protocol::NearMiss* miss,
                    Random& random);

}  // namespace warpcheck
