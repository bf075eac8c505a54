#pragma once

#include "interpreter/frame.hpp"

namespace warpcheck::sim {

/// A range of memory as a launch sees it.
struct Region {
  Address base = 0;
  /// The offsets that are in bounds.
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::uint8_t* data = nullptr;
  /// Null if all is defined.
  std::uint8_t* defined = nullptr;
  Space space = Space::global;
  /// Set for local memory, of which each lane has its own copy.
  LaneMemory* local = nullptr;
  ShadowMemory* history = nullptr;
  Footprint* footprint = nullptr;
};

}  // namespace warpcheck::sim
