#pragma once

#include <set>
#include <span>

#include "interpreter/control_flow.hpp"

namespace warpcheck::sim {

using Registers = std::set<std::uint32_t>;

/// Those that a loop's code compares for their size with a counter that it steps on, as `end` in
/// `for (k = first; k < end; k += 32)`. Such a loop ends by itself, and waits for nobody.
Registers bounds_of_loop(std::span<const Instruction> code);

}  // namespace warpcheck::sim
