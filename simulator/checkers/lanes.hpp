#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace warpcheck::sim {

inline constexpr unsigned warp_size = 32;

using LaneMask = std::uint32_t;
inline constexpr LaneMask all_lanes = ~LaneMask{0};

template <class T>
using PerLane = std::array<T, warp_size>;

constexpr LaneMask lane_bit(unsigned lane) { return LaneMask{1} << lane; }
constexpr bool has_lane(LaneMask lanes, unsigned lane) { return (lanes >> lane & 1) != 0; }
constexpr unsigned first_lane(LaneMask lanes) { return std::countr_zero(lanes); }

/// Each lane's bit, as a table, so that loops over the lanes vectorize.
template <class Word>
inline constexpr auto lane_bits = [] {
  PerLane<Word> bits{};
  for (unsigned lane = 0; lane < warp_size; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

template <class Word>
inline constexpr auto lane_numbers = [] {
  PerLane<Word> numbers{};
  for (unsigned lane = 0; lane < warp_size; ++lane) numbers[lane] = lane;
  return numbers;
}();

/// The set bits of a mask, lowest first: `for (unsigned lane : Each(lanes))`.
class Each {
 public:
  explicit constexpr Each(std::uint32_t mask) : rest_(mask) {}

  constexpr Each begin() const { return *this; }
  static constexpr Each end() { return Each(0); }
  constexpr unsigned operator*() const { return std::countr_zero(rest_); }
  constexpr void operator++() { rest_ &= rest_ - 1; }
  constexpr bool operator==(const Each&) const = default;

 private:
  std::uint32_t rest_;
};

/// The same, for a loop so short that a whole warp's is worth unrolling.
template <class Visit>
void for_each_lane(LaneMask lanes, const Visit& visit) {
  if (lanes == all_lanes) {
#pragma GCC unroll 32
    for (unsigned lane = 0; lane < warp_size; ++lane) visit(lane);
  } else {
    for (const unsigned lane : Each(lanes)) visit(lane);
  }
}

}  // namespace warpcheck::sim
