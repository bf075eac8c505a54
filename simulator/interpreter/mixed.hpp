#pragma once

#include <cstdint>

namespace warpcheck::sim {

/// Spreads each bit of the value over the whole, for hashes and for numbers that look random.
inline std::uint64_t mixed(std::uint64_t value) {
  value *= 0x9e3779b97f4a7c15;
  return value ^ value >> 29;
}

}  // namespace warpcheck::sim
