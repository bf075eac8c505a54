// What a kernel may do with a value that it reads, as its data flow shows. The memory model cannot
// tell a flag from the data that it guards, or a load that starts an update from any other. This
// can.
#pragma once

#include <cstdint>

namespace warpcheck::sim {

/// A set of the bits of `use`. It is empty for a value that is dropped.
using Uses = std::uint16_t;

namespace use {
/// It goes to the function's caller, whose uses are added as the kernel runs.
inline constexpr Uses returned = 1;
/// It names the lanes of a warp-level instruction.
inline constexpr Uses lane_mask = 2;
/// It has any other effect. Each of the bits below comes with this one.
inline constexpr Uses matters = 4;
/// It decides a branch.
inline constexpr Uses tested = 8;
/// It decides whether a loop with a volatile or atomic read goes round again.
inline constexpr Uses polled = 16;
/// A compare-and-swap expects it.
inline constexpr Uses expected = 32;
/// A volatile or relaxed store writes something that was made from it.
inline constexpr Uses rewritten = 64;
/// It is compared for its size.
inline constexpr Uses bounded = 128;
/// It is compared for its size with something that is no constant.
inline constexpr Uses ranked = 256;
/// It leads to the address of a volatile or relaxed load.
inline constexpr Uses followed = 512;
}  // namespace use

/// What a kernel does at all, so that a checker that could find nothing costs nothing.
struct KernelTraits {
  /// The sizes in bytes of its tested volatile or atomic reads, or-ed together.
  unsigned flag_sizes = 0;
  /// It has a volatile or atomic read that is no poll.
  bool reads_payloads = false;
  bool polls = false;
  bool has_strong_stores = false;
  bool has_compare_and_swap = false;
  /// Its result can depend on which of a warp's lanes run together.
  bool notices_divergence = false;
  /// It is one of CUB's or Thrust's.
  bool is_library = false;
};

}  // namespace warpcheck::sim
