// Tells which lines store where, so that a wrong result can be traced to a kernel's source.
#pragma once

#include "interpreter/memory_access.hpp"

namespace warpcheck::sim {

/// Some lanes of the group have stored `bytes` each to global memory.
void note_stores(const Warp& warp, const Instruction& instruction, const Accesses& group,
                 LaneMask lanes, unsigned bytes);

}  // namespace warpcheck::sim
