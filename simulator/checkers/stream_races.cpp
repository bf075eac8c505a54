#include "checkers/stream_races.hpp"

#include <ranges>
#include <warpcheck/protocol/names.hpp>

#include "report/findings.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

/// More than a stream's queue holds on a GPU, where the host would have had to wait for the oldest.
constexpr std::size_t most_entries_of_a_stream = 4096;

struct Overlap {
  std::uint64_t offset;
  bool earlier_writes;
  bool later_writes;
};

std::optional<Overlap> find_overlap(const Footprint& earlier, const Footprint& later) {
  struct Use {
    /// Null for plain reads, which take work to sort out.
    ByteSet Footprint::* bytes;
    bool writes;
    bool atomic;

    bool is_absent(const Footprint& in) const { return writes && (in.*bytes).empty(); }
    const ByteSet& of(const Footprint& in) const {
      return bytes != nullptr ? in.*bytes : in.read();
    }
  };
  constexpr Use uses[] = {{&Footprint::written, true, false},
                          {&Footprint::atomically_written, true, true},
                          {nullptr, false, false},
                          {&Footprint::atomically_read, false, true}};
  for (const Use& a : uses) {
    for (const Use& b : uses) {
      if (!(a.writes || b.writes) || (a.atomic && b.atomic)) continue;
      if (a.is_absent(earlier) || b.is_absent(later)) continue;
      if (const auto offset = a.of(earlier).first_in_common(b.of(later))) {
        return Overlap{*offset, a.writes, b.writes};
      }
    }
  }
  return std::nullopt;
}

void add_to(ByteSet& bytes, const AccessList& reads) {
  reads.for_each([&](const AccessList::Entry& read, const Offsets& offsets) {
    bytes.add(offsets, read.lanes, read.bytes);
  });
}

bool includes(const Footprint& a, const Footprint& b) {
  return a.written.includes(b.written) && (b.read().empty() || a.read().includes(b.read())) &&
         a.atomically_written.includes(b.atomically_written) &&
         a.atomically_read.includes(b.atomically_read);
}

void report(const WorkIdentity& earlier, const WorkIdentity& later, const Allocation& allocation,
            const Overlap& overlap) {
  const auto& call = later.library_call ? later.library_call : earlier.library_call;
  const InLibraryCall blamed(call);
  if (!is_new(Kind::stream_race, {hash_of(earlier.name), hash_of(later.name)})) return;
  const Address address = allocation.base + overlap.offset;
  const MemoryPlace place = [&] {
    const InLibraryCall neither(nullptr);
    return allocation.locate(address);
  }();
  if (&earlier == &later) {
    return send_finding({.kind = Kind::stream_race,
                         .what = text("the source and the destination of ", later.name,
                                      " overlap at ", describe(place)),
                         .memory = place});
  }
  const WorkIdentity& kernel = later.is_kernel ? later : earlier;
  send_finding({.kind = Kind::stream_race,
                .what = text("no event or synchronization orders two uses of ", describe(place),
                             earlier.describe_use(overlap.earlier_writes, address),
                             later.describe_use(overlap.later_writes, address)),
                .memory = place,
                .kernel = kernel.is_kernel ? kernel.name : ""});
}

void compare(const WorkIdentity& earlier, const Footprint& of_earlier, const WorkIdentity& later,
             const Footprint& of_later) {
  if (const auto overlap = find_overlap(of_earlier, of_later)) {
    report(earlier, later, *of_later.allocation, *overlap);
  }
}

}  // namespace

void Footprint::add(const Access& access) {
  const bool atomic = access.order.is_strong();
  if (access.writes()) {
    (atomic ? atomically_written : written).add(*access.offsets, access.by.lanes, access.bytes);
  }
  if (!access.writes() || access.uses != 0) {
    (atomic ? atomically_read : read_).add(*access.offsets, access.by.lanes, access.bytes);
  }
}

void Footprint::add(const AccessList& reads) { add_to(read_, reads); }

const ByteSet& Footprint::read() const {
  if (!unsorted_.empty()) add_to(read_, std::exchange(unsorted_, {}));
  return read_;
}

void Footprint::add(const Footprint& other) {
  read_.add(other.read());
  written.add(other.written);
  atomically_read.add(other.atomically_read);
  atomically_written.add(other.atomically_written);
}

std::string WorkIdentity::describe_use(bool writes, Address address) const {
  const char* const argument = library_call ? library_call->argument_at(address) : nullptr;
  return text("\n  ", writes ? "written" : "read", " by ", is_kernel ? "kernel " : "",
              protocol::shortened(name), argument != nullptr ? text(", as ", argument, ",") : "",
              " on ", stream);
}

void StreamClock::set(std::size_t slot, std::uint64_t count) {
  if (slot >= size()) others_.resize(slot);
  (slot == 0 ? first_ : others_[slot - 1]) = count;
}

void StreamClock::join(const StreamClock& other) {
  first_ = std::max(first_, other.first_);
  if (other.size() > size()) others_.resize(other.others_.size());
  for (std::size_t i = 0; i < other.others_.size(); ++i)
    others_[i] = std::max(others_[i], other.others_[i]);
}

bool StreamClock::covers(const StreamClock& other) const {
  for (std::size_t i = 0; i < other.size(); ++i) {
    if ((*this)[i] < other[i]) return false;
  }
  return true;
}

// Two kernels that run side by side may order their accesses with fences and a flag or a lock.
StreamClock StreamRaces::signalled(const StreamClock& before,
                                   std::span<const Footprint> footprints) {
  StreamClock ordered = before;
  for (const Footprint& later : footprints) {
    if (later.atomically_read.empty() && later.atomically_written.empty()) continue;
    for (const auto& [slot, entries] : entries_[later.allocation.get()]) {
      for (const auto& [work, earlier] : entries | std::views::reverse) {
        if (work->number <= ordered[slot]) break;
        if (work->releases && (earlier.atomically_written.first_in_common(later.atomically_read) ||
                               earlier.atomically_read.first_in_common(later.atomically_written))) {
          ordered.set(slot, work->number);
        }
      }
    }
  }
  return ordered;
}

void StreamRaces::remember(std::vector<Entry>& entries, Entry entry) {
  // A list of reads can be far larger than its bytes, so only the newest is kept.
  if (!entries.empty()) entries.back().footprint.read();
  // What races with an older entry that the new one includes, from now on races with that too.
  constexpr std::ptrdiff_t recent = 32;
  const auto is_included = [&](const Entry& older) {
    return includes(entry.footprint, older.footprint);
  };
  entries.erase(std::remove_if(entries.end() - std::min(recent, std::ssize(entries)), entries.end(),
                               is_included),
                entries.end());
  if (entries.size() == most_entries_of_a_stream) {
    const auto merged_end = entries.begin() + most_entries_of_a_stream / 64;
    std::for_each(entries.begin() + 1, merged_end,
                  [&](const Entry& old) { entries[0].footprint.add(old.footprint); });
    entries.erase(entries.begin() + 1, merged_end);
  }
  entries.push_back(std::move(entry));
}

void StreamRaces::record(const std::shared_ptr<const WorkIdentity>& work, const StreamClock& before,
                         std::span<Footprint> footprints) {
  const StreamClock ordered = signalled(before, footprints);
  for (Footprint& footprint : footprints) {
    const Allocation* const allocation = footprint.allocation.get();
    auto& slots = entries_[allocation];
    for (const auto& [slot, entries] : slots) {
      for (const Entry& earlier : entries | std::views::reverse) {
        if (earlier.work->number <= ordered[slot]) break;
        compare(*earlier.work, earlier.footprint, *work, footprint);
      }
    }
    if (allocation->freed) {
      entries_.erase(allocation);
    } else {
      remember(slots[work->slot], {work, std::move(footprint)});
    }
  }
}

void StreamRaces::check(const WorkIdentity& work, std::span<const Footprint> footprints,
                        const std::function<bool(const WorkIdentity&)>& may_overlap) {
  for (const Footprint& footprint : footprints) {
    for (const auto& [slot, entries] : entries_[footprint.allocation.get()]) {
      for (const Entry& earlier : entries) {
        if (may_overlap(*earlier.work)) compare(*earlier.work, earlier.footprint, work, footprint);
      }
    }
  }
}

void StreamRaces::retire(const StreamClock& finished) {
  for (auto& [allocation, slots] : entries_) {
    for (auto& [slot, entries] : slots) {
      const auto is_unfinished = [count = finished[slot]](const Entry& entry) {
        return entry.work->number > count;
      };
      entries.erase(entries.begin(), std::ranges::find_if(entries, is_unfinished));
    }
    std::erase_if(slots, [](const auto& slot) { return slot.second.empty(); });
  }
  std::erase_if(entries_, [](const auto& allocation) { return allocation.second.empty(); });
}

}  // namespace warpcheck::sim
