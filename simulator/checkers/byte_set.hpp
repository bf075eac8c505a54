#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "checkers/events.hpp"
#include "memory/zeroed_array.hpp"

namespace warpcheck::sim {

/// Some of the bytes of an allocation: one range for as long as that will do, then a bit for each.
class ByteSet {
 public:
  explicit ByteSet(std::uint64_t size) : size_(size) {}

  bool empty() const { return begin_ >= end_; }
  void add(std::uint64_t offset, std::uint64_t bytes);
  void add(const ByteSet& other);
  /// `bytes` is at most 32.
  void add(const PerLane<std::uint64_t>& offsets, LaneMask lanes, unsigned bytes);
  void add(const PlainAccess& access) {
    access.offsets == nullptr ? add(access.first_offset, std::uint64_t{access.bytes} * warp_size)
                              : add(*access.offsets, access.by.lanes, access.bytes);
  }
  /// False, with any part of them added, if a byte comes twice or was there already.
  bool add_new(const PlainAccess& access);
  /// It keeps its memory.
  void clear();

  std::optional<std::uint64_t> first_in_common(const ByteSet& other) const;
  bool includes(const ByteSet& other) const;
  /// The first range of neighbouring bytes from that offset on, as its begin and its end.
  std::optional<std::pair<std::uint64_t, std::uint64_t>> run_from(std::uint64_t offset) const;

 private:
  bool add_new(std::uint64_t offset, std::uint64_t bytes);
  void use_bits();
  void set_bits(std::uint64_t begin, std::uint64_t end);
  std::uint64_t word(std::uint64_t index) const;

  std::uint64_t size_;
  std::uint64_t begin_ = UINT64_MAX;
  std::uint64_t end_ = 0;
  ZeroedArray<std::uint64_t> bits_;
};

}  // namespace warpcheck::sim
