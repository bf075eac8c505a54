#pragma once

#include <algorithm>
#include <vector>

#include "checkers/conflict.hpp"

namespace warpcheck::sim {

/// Plain accesses of one array, a warp's at a time. Most arrays are only read, or have each byte
/// written once, and then nobody ever asks by whom. So accesses are merely listed, and sorted out
/// by byte if one comes that could race with them.
class AccessList {
 public:
  struct Entry {
    // NOLINTNEXTLINE(modernize-use-equals-default): that would clear it first, which is slow.
    Entry() {}

    /// The lanes' offsets are `base` plus a pattern, which the accesses of a loop tend to share.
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

  bool empty() const { return entries_.empty(); }
  std::uint64_t bytes_in_use() const {
    return entries_.size() * sizeof(Entry) + patterns_.size() * sizeof(Pattern);
  }

  /// The offsets fit 32 bits.
  void add(const PlainAccess& access, std::uint32_t first_thread, Time now, Time barrier_time) {
    if (entries_.capacity() == 0) reserve();
    const auto base = static_cast<std::uint32_t>(access.first_offset);
    const std::uint32_t pattern =
        access.offsets == nullptr ? one_run : pattern_of(*access.offsets, base, access.by.lanes);
    Entry& entry = entries_.emplace_back();
    entry.base = base;
    entry.pattern = pattern;
    entry.lanes = access.by.lanes;
    entry.thread = first_thread + access.by.thread(0);
    entry.time = now;
    entry.barrier_time = barrier_time;
    entry.location = access.location;
    entry.bytes = access.bytes;
    entry.element_bytes = access.element_bytes;
  }

  /// Calls `visit(entry, offsets)`, oldest first.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const Entry& entry : entries_) {
      Offsets offsets;
      if (entry.pattern == one_run) {
        for (unsigned l = 0; l < warp_size; ++l) offsets[l] = entry.base + l * entry.bytes;
      } else {
        const Pattern& pattern = patterns_[entry.pattern];
        for (unsigned l = 0; l < warp_size; ++l) offsets[l] = entry.base + pattern[l];
      }
      visit(entry, offsets);
    }
  }

  /// It keeps its memory.
  void clear() {
    entries_.clear();
    patterns_.clear();
  }

 private:
  using Pattern = PerLane<std::uint32_t>;
  static constexpr std::uint32_t one_run = UINT32_MAX;

  /// Small enough for the allocator's fastest path.
  [[gnu::noinline]] void reserve() { entries_.reserve(1024 / sizeof(Entry)); }

  std::uint32_t pattern_of(const Offsets& offsets, std::uint32_t base, LaneMask lanes) {
    constexpr std::size_t patterns_tried = 3;
    Pattern own;
    for (unsigned l = 0; l < warp_size; ++l) own[l] = static_cast<std::uint32_t>(offsets[l]) - base;
    const std::size_t count = patterns_.size();
    for (std::size_t index = count; index-- > count - std::min(count, patterns_tried);) {
      const Pattern& known = patterns_[index];
      LaneMask different = 0;
      for (unsigned l = 0; l < warp_size; ++l)
        different |= -static_cast<LaneMask>(own[l] != known[l]) & lane_bits<LaneMask>[l];
      if ((different & lanes) == 0) return index;
    }
    if (count == 0) patterns_.reserve(1024 / sizeof(Pattern));
    patterns_.push_back(own);
    return count;
  }

  std::vector<Entry> entries_;
  std::vector<Pattern> patterns_;
};

}  // namespace warpcheck::sim
