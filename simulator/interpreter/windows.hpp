// Where the state spaces lie among generic addresses. Global and constant addresses are generic
// ones as they are; the other spaces have windows above all that a process can map.
#pragma once

#include "memory/allocation.hpp"
#include "ptx/syntax.hpp"

namespace warpcheck::sim {

inline constexpr Address shared_window = Address{1} << 48;
inline constexpr Address local_window = Address{2} << 48;
inline constexpr Address parameter_window = Address{3} << 48;
inline constexpr Address function_window = Address{4} << 48;

constexpr Address window_of(Address address) { return (address + (Address{1} << 47)) >> 48 << 48; }

constexpr Address window_of(ptx::Space space) {
  if (space == ptx::Space::shared) return shared_window;
  return space == ptx::Space::local ? local_window : 0;
}

/// Shared and local memory are cut into regions that lie so far apart that an overrun stays nearest
/// to its own. Region 0 is never used.
inline constexpr Address region_spacing = Address{1} << 20;
inline constexpr std::uint64_t most_region_bytes = region_spacing / 2;

constexpr std::uint64_t region_of(Address in_window) {
  return (in_window + region_spacing / 2) / region_spacing;
}

/// The address of a function's n-th local variable is that within its frame, plus n times this. So
/// a pointer shows which variable it was made from.
inline constexpr Address local_variable_spacing = Address{1} << 32;
inline constexpr std::uint64_t most_local_variables = 16384;

/// The frame at each call depth has its variables in one region, and call parameters in the next.
constexpr Address frame_address(unsigned depth, bool parameters) {
  return (2 * depth + 1 + parameters) * region_spacing;
}

}  // namespace warpcheck::sim
