// Races between pieces of work: kernels, copies, memsets and stream-ordered allocations.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "checkers/access_list.hpp"
#include "checkers/byte_set.hpp"
#include "checkers/events.hpp"
#include "memory/allocation.hpp"
#include "report/library_call.hpp"

namespace warpcheck::sim {

/// A vector clock: how many pieces of work of each stream come before some point.
class StreamClock {
 public:
  std::uint64_t operator[](std::size_t slot) const {
    return slot == 0 ? first_ : slot < size() ? others_[slot - 1] : 0;
  }
  std::size_t size() const { return others_.size() + 1; }
  void set(std::size_t slot, std::uint64_t count);
  void join(const StreamClock& other);
  bool covers(const StreamClock& other) const;

 private:
  /// Most programs use one stream, and then a copy allocates nothing.
  std::uint64_t first_ = 0;
  std::vector<std::uint64_t> others_;
};

/// What one piece of work did to one allocation.
class Footprint {
 public:
  explicit Footprint(std::shared_ptr<Allocation> touched)
      : allocation(std::move(touched)),
        written(allocation->size),
        atomically_read(allocation->size),
        atomically_written(allocation->size),
        read_(allocation->size) {}

  void add(const Access& access);
  void add(const Footprint& other);
  void add(const AccessList& reads);
  void add_read(std::uint64_t offset, std::uint64_t bytes) { read_.add(offset, bytes); }
  /// They are sorted out only if other work, or host code, may meet them.
  void add_when_needed(AccessList reads) { unsorted_ = std::move(reads); }

  const ByteSet& read() const;

  std::shared_ptr<Allocation> allocation;
  ByteSet written;
  ByteSet atomically_read;
  ByteSet atomically_written;

 private:
  mutable ByteSet read_;
  mutable AccessList unsorted_;
};

struct WorkIdentity {
  /// A line for a message, such as "written by kernel fill on stream 1".
  std::string describe_use(bool writes, Address address) const;

  /// The call, or the kernel's name.
  std::string name;
  bool is_kernel = false;
  bool allocates = false;
  /// It is a kernel that used a fence or a release, so a flag that it wrote can give order.
  bool releases = false;
  std::string stream;
  std::size_t slot = 0;
  /// Its place in its stream, from 1.
  std::uint64_t number = 0;
  std::shared_ptr<LibraryCall> library_call;
};

class StreamRaces {
 public:
  /// Reports conflicts with earlier work that `before` does not cover, and remembers the
  /// footprints.
  void record(const std::shared_ptr<const WorkIdentity>& work, const StreamClock& before,
              std::span<Footprint> footprints);
  /// Only reports: conflicts with the work that the host has not waited for, and that may overlap.
  void check(const WorkIdentity& work, std::span<const Footprint> footprints,
             const std::function<bool(const WorkIdentity&)>& may_overlap);
  /// Forgets the work that the host has waited for, since all later work is ordered after it.
  void retire(const StreamClock& finished);

 private:
  struct Entry {
    std::shared_ptr<const WorkIdentity> work;
    Footprint footprint;
  };

  StreamClock signalled(const StreamClock& before, std::span<const Footprint> footprints);

  static void remember(std::vector<Entry>& entries, Entry entry);

  /// By allocation and slot, the oldest first.
  std::unordered_map<const Allocation*, std::map<std::size_t, std::vector<Entry>>> entries_;
};

}  // namespace warpcheck::sim
