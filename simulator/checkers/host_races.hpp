// Host code's own use of pinned and managed memory, before it has waited for the work that uses it.
#pragma once

#include "checkers/stream_races.hpp"

namespace warpcheck::sim {

/// Closes pages to host code, so that its access raises SIGSEGV. A page is closed only if one piece
/// of work used all that the allocation has in it. So a correct program never meets a closed page,
/// not even in a system call, which would fail where other code gets the signal. A subject makes no
/// such calls on these pages, so for cases a page is closed if any of it was used.
class HostRaces {
 public:
  void record(const std::shared_ptr<const WorkIdentity>& work,
              std::span<const Footprint> footprints);
  /// Opens the pages of the work that host code may know to have ended.
  void retire(const StreamClock& finished);
  /// Reports the access that raised the signal and opens the allocation or, if the access conflicts
  /// with no work, opens its page. False if the address is none of this class's business.
  bool reopen(Address address, bool writes);

 private:
  struct Range {
    std::shared_ptr<const WorkIdentity> work;
    std::uint64_t begin;
    std::uint64_t end;
    bool written;
  };
  using Ranges = std::vector<Range>;

  struct Protection {
    Ranges ranges;
    /// A page was opened for a harmless access, until the next work.
    bool opened = false;
  };

  /// Adds copies of `range` for the runs of bytes in `used`.
  static void add(const ByteSet& used, Range range, std::uint64_t size, Ranges& ranges);
  static void protect(const Allocation& allocation, const Ranges& ranges);

  std::unordered_map<std::shared_ptr<Allocation>, Protection> closed_;
};

}  // namespace warpcheck::sim
