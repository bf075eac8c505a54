#pragma once

#include "memory/allocation.hpp"

namespace warpcheck::sim {

/// True if the page was closed by the simulator, and the access can now be made.
using Reopen = bool (*)(Address address, bool writes);

/// From now on, host code that touches device memory gets a finding before its SIGSEGV. Every
/// signal that `reopen` does not mend then goes on to the handler that was there before.
void watch_host_faults(Reopen reopen = nullptr);

}  // namespace warpcheck::sim
