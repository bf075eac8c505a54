// What decides a warp's future while memory stays as it is.
#pragma once

#include "interpreter/warp.hpp"

namespace warpcheck::sim {

inline std::uint64_t mixed(std::uint64_t value) {
  value *= 0x9e3779b97f4a7c15;
  return value ^ value >> 29;
}

/// Hashes the state of a warp, but for the registers that cannot matter until a loop has ended,
/// such as a count of its turns. A warp that gives the same hash twice is going round in a circle.
std::uint64_t fingerprint(const Warp& warp);

}  // namespace warpcheck::sim
