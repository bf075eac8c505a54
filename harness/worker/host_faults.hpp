// Faults of a subject's host code, which end the worker. They are reported on the simulator's
// channel, since that outlives it.
#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include <warpcheck/protocol/control.hpp>
#include <warpcheck/protocol/finding.hpp>

namespace warpcheck {

/// Ends the process when a call spends too long outside simulated kernels. Those have a budget of
/// instructions instead, which does not depend on the machine's speed.
class Watchdog {
 public:
  explicit Watchdog(const protocol::Control& simulator);

  void start(double seconds);
  void stop() { ticks_left_ = stopped; }

 private:
  static constexpr long stopped = -1;
  std::atomic<long> ticks_left_ = stopped;
  std::atomic<double> seconds_ = 0;
};

using AddressExplainer = std::function<std::optional<protocol::Finding>(const void*)>;

/// On a segmentation fault, `explain` may turn the address into a finding.
void explain_segmentation_faults(AddressExplainer explain);

}  // namespace warpcheck
