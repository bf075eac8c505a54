// Tells a new fault from one that the fuzzer has run into before.
#pragma once

#include <set>

#include "fuzzing/pool.hpp"

namespace warpcheck {

/// Two failures are one if they share a kind of finding at one place, unless each runs source lines
/// that no passing case does, and none of the same.
class DistinctFailures {
 public:
  DistinctFailures(const DeviceCode* code, const Pool* pool) : code_(code), pool_(pool) {}

  /// True if it is new.
  bool add(const Trial& trial, const Trace& trace);
  int64_t count() const { return std::ssize(known_); }
  int64_t repeats() const { return repeats_; }

 private:
  using Line = std::pair<std::string_view, std::uint32_t>;

  struct Known {
    std::vector<Finding> findings;
    std::set<Counter> reached;
  };

  std::set<Line> lines_of_its_own(const Known& failure) const;
  bool are_one(const Known& a, const Known& b) const;

  /// Both are null without coverage.
  const DeviceCode* code_;
  const Pool* pool_;
  std::vector<Known> known_;
  int64_t repeats_ = 0;
};

}  // namespace warpcheck
