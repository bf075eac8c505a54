#pragma once

#include <optional>
#include <vector>

#include "memory/allocation.hpp"

namespace warpcheck::sim {

struct Warp;

/// A `cp.async.bulk` that nobody has waited for yet.
struct BulkCopy {
  Address from = 0;
  Address to = 0;
  std::vector<std::uint8_t> data;
  std::vector<std::uint8_t> defined;

  /// The mbarrier that tells of its end, and whether that has come to the end of the phase.
  Address barrier = 0;
  bool phase_has_ended = false;
  /// With no barrier, it is in a group of a thread's.
  unsigned thread = 0;
  std::uint32_t later_groups = 0;
  /// What it means if the source changes. Nothing once the source may be used again.
  std::optional<protocol::Finding> if_overwritten;
};

/// Those of one block. Each arrives as late as it may, so that a missing wait shows.
class BulkCopies {
 public:
  void add(BulkCopy copy) { copies_.push_back(std::move(copy)); }

  void end_phase(Address barrier);
  void pass_barrier(Warp& warp, Address barrier);

  void commit_group(unsigned thread);
  /// Waits for all but the thread's latest groups, or only until their sources have been read.
  void wait(Warp& warp, unsigned thread, std::uint32_t groups_left, bool reads_only);

  /// When the block ends.
  void finish(Warp& warp);

 private:
  template <class Condition>
  void deliver_if(Warp& warp, Condition is_due);

  std::vector<BulkCopy> copies_;
};

}  // namespace warpcheck::sim
