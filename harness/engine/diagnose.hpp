// Says more about a failure, by running its case again.
#pragma once

#include "engine/investigate.hpp"

namespace warpcheck {

/// Lets the operation probe a wrong value for its cause, and gives findings their source lines: for
/// one about an array, in the simulator, that of the kernel's store to it.
void diagnose(const Target& target, Counterexample& counterexample);

}  // namespace warpcheck
