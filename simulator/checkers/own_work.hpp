#pragma once

#include <utility>

namespace warpcheck::sim {

/// While one lives, what its thread allocates and touches is the simulator's doing, and not that of
/// the program's host code.
class OwnWork {
 public:
  OwnWork() : was_going_on_(std::exchange(going_on, true)) {}
  OwnWork(const OwnWork&) = delete;
  OwnWork& operator=(const OwnWork&) = delete;
  ~OwnWork() { going_on = was_going_on_; }

  static bool is_going_on() { return going_on; }

 private:
  // `malloc` asks, and any other model may allocate.
  [[gnu::tls_model("initial-exec")]] static inline thread_local bool going_on = false;
  bool was_going_on_;
};

}  // namespace warpcheck::sim
