// What the checkers of a launch remember of an access, and what they find.
#pragma once

#include "checkers/events.hpp"
#include "checkers/vector_clock.hpp"

namespace warpcheck::sim {

/// What a thread can know from the value that its atomic update replaced.
enum class Insight : std::uint8_t {
  none,
  /// It tests the value.
  tested,
  /// It tests a count, and so can know that it came last.
  counted,
  /// It repeats the update until the value is the one that it waits for.
  awaited,
};

/// Who made an access, when, and at which line. Threads are numbered through the whole grid, with
/// every block rounded up to whole warps.
struct ShadowCell {
  std::uint32_t thread;
  /// 0 if there was no access.
  Time time;
  std::uint32_t location : 24;
  Insight insight : 2;
  /// It is a write, and the thread wrote another value there just before.
  bool rewrites : 1;
  std::uint32_t log_element_bytes : 3;
  Scope scope : 2;
};

enum class Hazard : std::uint8_t {
  /// A data race as PTX defines it.
  unordered,
  /// The same, between two writes of one value.
  same_value,
  /// A read through the read-only cache of what the launch has written.
  stale_cache,
  // Between strong accesses; see strong_races.hpp.
  hand_off,
  late_write,
  no_wait,
  lost_update,
  lockstep,
};

struct Conflict {
  struct Side {
    ShadowCell access;
    bool writes;
  };

  Hazard hazard;
  Address address;
  Side earlier;
  Side later;
};

}  // namespace warpcheck::sim
