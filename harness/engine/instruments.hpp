#pragma once

#include <functional>
#include <map>
#include <string>

#include "engine/trial.hpp"

namespace warpcheck {

/// What the simulator is to do for a target beyond checking it.
struct Instruments {
  /// Variables of the simulator's protocol.
  std::map<std::string, std::string> environment;
  /// Sees every trial, on the thread that ran it.
  std::function<void(const Trial&)> observe;
  /// They apply to the code for the oldest target. The newest runs too, without them, unless this
  /// is set.
  bool oldest_target_only = false;
};

}  // namespace warpcheck
