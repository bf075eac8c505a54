// Host code's own use of pinned, managed and registered memory, before it has waited for the work
// that uses it.
#pragma once

#include "checkers/host_faults.hpp"
#include "checkers/stream_races.hpp"

namespace warpcheck::sim {

/// Closes the pages that work has used to host code, so that its access raises SIGSEGV. An access
/// to another part of such a page is let through.
class HostRaces {
 public:
  void record(const std::shared_ptr<const WorkIdentity>& work,
              std::span<const Footprint> footprints);
  /// Opens the pages of the work that host code may know to have ended.
  void retire(const StreamClock& finished);

  /// Reports the access that raised the signal if it conflicts with work, and lets it be made.
  Opened reopen(Address address, bool writes);
  /// The same, for the buffer of a system call.
  void reopen_range(Address first, std::uint64_t bytes, bool writes);
  void close_again();

 private:
  struct Range {
    std::shared_ptr<const WorkIdentity> work;
    Address begin;
    Address end;
    bool written;
  };
  using Ranges = std::vector<Range>;

  struct Protection {
    Ranges ranges;
    /// Some of the pages are open all the same.
    bool opened = false;
    /// Since the last work. Each costs two signals, so the pages are left open after many.
    unsigned harmless_accesses = 0;
  };

  /// Adds copies of `range` for the runs of bytes in `used`.
  static void add(const Allocation& allocation, const ByteSet& used, Range range, Ranges& ranges);
  static void protect(const Allocation& allocation, Protection& protection);
  /// True if there was a conflict, which it has reported.
  static bool judge(const Allocation& allocation, Protection& protection, Address first,
                    std::uint64_t bytes, bool writes);

  std::unordered_map<std::shared_ptr<Allocation>, Protection> closed_;
};

}  // namespace warpcheck::sim
