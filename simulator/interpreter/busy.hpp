#pragma once

#include <atomic>

namespace warpcheck::sim {

/// While one lives, time goes to the simulator's own work, and so not to a hang of host code.
class Busy {
 public:
  Busy() { ++count(); }
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
  ~Busy() { --count(); }

  /// Any thread may ask.
  static bool any() { return count() != 0; }

 private:
  static std::atomic<unsigned>& count() {
    static std::atomic<unsigned> living = 0;
    return living;
  }
};

}  // namespace warpcheck::sim
