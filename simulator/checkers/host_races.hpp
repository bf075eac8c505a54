// Host code's own use of pinned and managed memory, before it has waited for the work that uses it.
#pragma once

#include "checkers/stream_races.hpp"

namespace warpcheck::sim {

/// Closes pages to host code, so that its access raises SIGSEGV. A page is closed only if one piece
/// of work used all that the allocation has in it. So a correct program never meets a closed page,
/// not even in a system call, which would fail where other code gets the signal.
class HostRaces {
 public:
  void record(const std::shared_ptr<const WorkIdentity>& work,
              std::span<const Footprint> footprints);
  /// Opens the pages of the work that host code may know to have ended.
  void retire(const StreamClock& finished);
  /// Reports the access that raised the signal, and opens the allocation. False if the address is
  /// none of this class's business.
  bool reopen(Address address, bool writes);

 private:
  /// Whole pages, or up to the last byte in bounds.
  struct Stretch {
    std::shared_ptr<const WorkIdentity> work;
    std::uint64_t begin;
    std::uint64_t end;
    bool written;
  };
  using Stretches = std::vector<Stretch>;

  void close(const std::shared_ptr<Allocation>& allocation, const Stretch& stretch);
  static void protect(const Allocation& allocation, const Stretches& stretches);

  std::unordered_map<std::shared_ptr<Allocation>, Stretches> closed_;
};

}  // namespace warpcheck::sim
