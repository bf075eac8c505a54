#include "checkers/byte_set.hpp"

#include <bit>

namespace warpcheck::sim {
namespace {

/// The bits of word `index` that lie in the range.
std::uint64_t range_in_word(std::uint64_t index, std::uint64_t begin, std::uint64_t end) {
  const auto below = [first = index * 64](std::uint64_t limit) {
    if (limit <= first) return std::uint64_t{0};
    return limit - first >= 64 ? UINT64_MAX : (std::uint64_t{1} << (limit - first)) - 1;
  };
  return below(end) & ~below(begin);
}

}  // namespace

void ByteSet::use_bits() {
  bits_ = zeroed_array<std::uint64_t>(size_ / 64 + 2);
  if (!empty()) set_bits(begin_, end_);
}

void ByteSet::set_bits(std::uint64_t begin, std::uint64_t end) {
  for (std::uint64_t i = begin / 64; i * 64 < end; ++i) bits_[i] |= range_in_word(i, begin, end);
}

void ByteSet::add(std::uint64_t offset, std::uint64_t bytes) {
  if (!bits_ && !empty() && (offset > end_ || offset + bytes < begin_)) use_bits();
  if (bits_) set_bits(offset, offset + bytes);
  begin_ = std::min(begin_, offset);
  end_ = std::max(end_, offset + bytes);
}

void ByteSet::add(const ByteSet& other) {
  for (auto run = other.run_from(0); run; run = other.run_from(run->second)) {
    add(run->first, run->second - run->first);
  }
}

void ByteSet::add(const PerLane<std::uint64_t>& offsets, LaneMask lanes, unsigned bytes) {
  if (!bits_) {
    // Neighbouring lanes mostly touch the same or the next bytes.
    const std::uint64_t begin = offsets[first_lane(lanes)];
    std::uint64_t end = begin;
    for (; lanes != 0 && offsets[first_lane(lanes)] - begin <= end - begin; lanes &= lanes - 1) {
      end = std::max(end, offsets[first_lane(lanes)] + bytes);
    }
    add(begin, end - begin);
    if (lanes == 0) return;
    if (!bits_) use_bits();
  }
  const std::uint64_t run = (std::uint64_t{1} << bytes) - 1;
  std::uint64_t* const bits = bits_.get();
  std::uint64_t least = begin_;
  std::uint64_t most = 0;
  // Neighbouring lanes mostly share a word, which is then written once.
  std::uint64_t index = offsets[first_lane(lanes)] / 64;
  std::uint64_t gathered = 0;
  for (const unsigned lane : Each(lanes)) {
    const std::uint64_t offset = offsets[lane];
    if (offset / 64 != index) bits[std::exchange(index, offset / 64)] |= std::exchange(gathered, 0);
    gathered |= run << offset % 64;
    if (offset % 64 + bytes > 64) [[unlikely]]
      bits[offset / 64 + 1] |= run >> (64 - offset % 64);
    least = std::min(least, offset);
    most = std::max(most, offset);
  }
  bits[index] |= gathered;
  begin_ = least;
  end_ = std::max(end_, most + bytes);
}

inline bool ByteSet::add_new(std::uint64_t offset, std::uint64_t bytes) {
  const std::uint64_t end = offset + bytes;
  if (!bits_ && !empty() && offset != end_ && end != begin_) use_bits();
  std::uint64_t held = 0;
  for (std::uint64_t at = offset; bits_ && at < end; at = (at / 64 + 1) * 64) {
    const std::uint64_t run = UINT64_MAX >> (64 - std::min<std::uint64_t>(end - at, 64)) << at % 64;
    held |= bits_[at / 64] & run;
    bits_[at / 64] |= run;
  }
  begin_ = std::min(begin_, offset);
  end_ = std::max(end_, end);
  return held == 0;
}

bool ByteSet::add_new(const PlainAccess& access) {
  if (access.offsets == nullptr)
    return add_new(access.first_offset, std::uint64_t{access.bytes} * warp_size);
  for (const unsigned lane : Each(access.by.lanes)) {
    if (!add_new((*access.offsets)[lane], access.bytes)) return false;
  }
  return true;
}

void ByteSet::clear() {
  if (bits_ && !empty()) std::fill(&bits_[begin_ / 64], &bits_[end_ / 64 + 1], 0);
  begin_ = UINT64_MAX;
  end_ = 0;
}

std::uint64_t ByteSet::word(std::uint64_t index) const {
  return bits_ ? bits_[index] : range_in_word(index, begin_, end_);
}

std::optional<std::uint64_t> ByteSet::first_in_common(const ByteSet& other) const {
  const std::uint64_t begin = std::max(begin_, other.begin_);
  const std::uint64_t end = std::min(end_, other.end_);
  for (std::uint64_t i = begin / 64; begin < end && i * 64 < end; ++i) {
    if (const std::uint64_t both = word(i) & other.word(i)) return i * 64 + std::countr_zero(both);
  }
  return std::nullopt;
}

std::optional<std::pair<std::uint64_t, std::uint64_t>> ByteSet::run_from(
    std::uint64_t offset) const {
  const auto next = [&](std::uint64_t from, bool held) {
    for (std::uint64_t i = from / 64; i * 64 < end_; ++i) {
      const std::uint64_t found = (held ? bits_[i] : ~bits_[i]) & range_in_word(i, from, end_);
      if (found != 0) return i * 64 + std::countr_zero(found);
    }
    return end_;
  };
  offset = std::max(offset, begin_);
  if (offset >= end_) return std::nullopt;
  if (!bits_) return std::pair(offset, end_);
  const std::uint64_t begin = next(offset, true);
  return std::pair(begin, next(begin, false));
}

bool ByteSet::includes(const ByteSet& other) const {
  if (other.empty()) return true;
  if (other.begin_ < begin_ || other.end_ > end_) return false;
  for (std::uint64_t i = other.begin_ / 64; bits_ && i * 64 < other.end_; ++i) {
    if ((other.word(i) & ~bits_[i]) != 0) return false;
  }
  return true;
}

}  // namespace warpcheck::sim
