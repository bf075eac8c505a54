#pragma once

#include <string>

namespace warpcheck::sim {

/// A line for a message that says which host code is running, in the form that addr2line takes:
/// "\n  in host code at ./program+0x1a2b from 0x1c3d". Empty if that cannot be found.
std::string describe_host_caller();

}  // namespace warpcheck::sim
