#pragma once

namespace warpcheck::sim {

/// From now on, host code that touches device memory gets a finding before its SIGSEGV. Every
/// signal then goes on to the handler that was there before.
void watch_host_faults();

}  // namespace warpcheck::sim
