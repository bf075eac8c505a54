// The command `doctor`.
#pragma once

#include <iosfwd>

namespace warpcheck {

/// Tries each thing that warpcheck needs, and says how to mend those that fail. The exit status is
/// 0 if a user's file can be checked in the simulator and, with `needs_gpu`, on a GPU; else 3.
int doctor(bool needs_gpu, std::ostream& log);

}  // namespace warpcheck
