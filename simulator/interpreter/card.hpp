// The simulated card. Each multiprocessor has the limits of an H100's.
#pragma once

#include <algorithm>
#include <cstdint>

#include "checkers/lanes.hpp"
#include "report/settings.hpp"

namespace warpcheck::sim::card {

inline constexpr unsigned threads_per_multiprocessor = 2048;
inline constexpr unsigned blocks_per_multiprocessor = 32;
inline constexpr unsigned shared_bytes_per_multiprocessor = 233472;
inline constexpr unsigned reserved_shared_bytes = 1024;
inline constexpr unsigned static_shared_bytes_per_block = 49152;
inline constexpr unsigned registers_per_multiprocessor = 65536;
inline constexpr unsigned registers_per_thread = 255;

inline unsigned multiprocessors() { return settings().multiprocessors; }

/// 90 for compute capability 9.0. A card is never older than the code that it is asked to run.
inline unsigned architecture() { return std::max(90U, settings().target.value_or(0)); }

/// The warps that the registers of a multiprocessor hold. They are in four banks, and are given
/// out eight for each thread at a time.
constexpr unsigned warps_with(unsigned registers) {
  const unsigned per_warp = (std::max(registers, 1U) + 7) / 8 * 8 * warp_size;
  return 4 * (registers_per_multiprocessor / 4 / per_warp);
}

constexpr unsigned resident_blocks_per_multiprocessor(std::uint64_t threads,
                                                      std::uint64_t shared_bytes,
                                                      unsigned registers) {
  const std::uint64_t warps = (threads + warp_size - 1) / warp_size;
  const std::uint64_t taken = (shared_bytes + 127) / 128 * 128 + reserved_shared_bytes;
  return std::min<std::uint64_t>(
      {blocks_per_multiprocessor, threads_per_multiprocessor / warp_size / warps,
       warps_with(registers) / warps, shared_bytes_per_multiprocessor / taken});
}

}  // namespace warpcheck::sim::card
