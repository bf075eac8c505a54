#pragma once

#include <algorithm>
#include <vector>

#include "checkers/conflict.hpp"

namespace warpcheck::sim {

/// Plain reads of one array, a warp's at a time. Most arrays are only read, and then nobody ever
/// asks by whom or where. So reads are merely listed, and sorted out by byte if a write comes.
class ReadList {
 public:
  struct Read {
    /// The lanes' offsets are `base` plus a pattern, which reads in a loop tend to share.
    std::uint32_t base;
    std::uint32_t pattern;
    LaneMask lanes;
    /// That of lane 0.
    std::uint32_t thread;
    Time time;
    Time barrier_time;
    std::uint32_t location;
    std::uint16_t bytes;
    std::uint16_t element_bytes;
  };

  bool empty() const { return reads_.empty(); }
  std::uint64_t bytes_in_use() const {
    return reads_.size() * sizeof(Read) + patterns_.size() * sizeof(Pattern);
  }

  /// The offsets fit 32 bits.
  void add(const PlainRead& read, std::uint32_t first_thread, Time now, Time barrier_time) {
    const Offsets& offsets = *read.offsets;
    const auto base = static_cast<std::uint32_t>(offsets[first_lane(read.by.lanes)]);
    if (reads_.capacity() == 0) reserve();
    const std::uint32_t pattern = pattern_of(offsets, base, read.by.lanes);
    Read& listed = reads_.emplace_back();
    listed.base = base;
    listed.pattern = pattern;
    listed.lanes = read.by.lanes;
    listed.thread = first_thread + read.by.thread(0);
    listed.time = now;
    listed.barrier_time = barrier_time;
    listed.location = read.location;
    listed.bytes = read.bytes;
    listed.element_bytes = read.element_bytes;
  }

  /// Calls `visit(read, offsets)`, oldest first.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const Read& read : reads_) {
      Offsets offsets;
      for (unsigned l = 0; l < warp_size; ++l) offsets[l] = read.base + patterns_[read.pattern][l];
      visit(read, offsets);
    }
  }

  /// It keeps its memory.
  void clear() {
    reads_.clear();
    patterns_.clear();
  }

 private:
  using Pattern = PerLane<std::uint32_t>;

  /// Small enough for the allocator's fastest path.
  [[gnu::noinline]] void reserve() {
    reads_.reserve(1024 / sizeof(Read));
    patterns_.reserve(1024 / sizeof(Pattern));
  }

  std::uint32_t pattern_of(const Offsets& offsets, std::uint32_t base, LaneMask lanes) {
    constexpr std::size_t patterns_tried = 3;
    Pattern own;
    for (unsigned l = 0; l < warp_size; ++l) own[l] = static_cast<std::uint32_t>(offsets[l]) - base;
    const std::size_t count = patterns_.size();
    for (std::size_t index = count; index-- > count - std::min(count, patterns_tried);) {
      LaneMask different = 0;
      for (unsigned l = 0; l < warp_size; ++l)
        different |= own[l] != patterns_[index][l] ? lane_bits<LaneMask>[l] : 0;
      if ((different & lanes) == 0) return index;
    }
    patterns_.push_back(own);
    return count;
  }

  std::vector<Read> reads_;
  std::vector<Pattern> patterns_;
};

}  // namespace warpcheck::sim
