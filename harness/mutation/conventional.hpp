// The kind of test that kernels usually get, as a yardstick for the mutation score.
#pragma once

#include "engine/plan.hpp"

namespace warpcheck {

/// Five fixed problems, from the smallest to the largest of each size that the sweep pairs.
Plan plan_conventional(const Target& target);

/// Whether a test without the simulator's checks would fail: on an error, a crash or a hang, or on
/// an output whose relative error in the 2-norm exceeds 1e-10, or for floats 1e-4.
bool fails_conventionally(const Trial& trial, const Contract& contract);

}  // namespace warpcheck
