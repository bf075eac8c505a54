#include "checkers/stream_races.hpp"

#include "report/findings.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

constexpr std::size_t most_entries_per_allocation = 256;

struct Conflict {
  std::uint64_t offset;
  bool earlier_writes;
  bool later_writes;
};

std::optional<Conflict> find_conflict(const Footprint& earlier, const Footprint& later) {
  struct Use {
    ByteSet Footprint::* bytes;
    bool writes;
    bool atomic;
  };
  constexpr Use uses[] = {{&Footprint::written, true, false},
                          {&Footprint::atomically_written, true, true},
                          {&Footprint::read, false, false},
                          {&Footprint::atomically_read, false, true}};
  for (const Use& a : uses) {
    for (const Use& b : uses) {
      if (!(a.writes || b.writes) || (a.atomic && b.atomic)) continue;
      if (const auto offset = (earlier.*a.bytes).first_in_common(later.*b.bytes)) {
        return Conflict{*offset, a.writes, b.writes};
      }
    }
  }
  return std::nullopt;
}

bool includes(const Footprint& a, const Footprint& b) {
  return a.written.includes(b.written) && a.read.includes(b.read) &&
         a.atomically_written.includes(b.atomically_written) &&
         a.atomically_read.includes(b.atomically_read);
}

void report(const WorkIdentity& earlier, const WorkIdentity& later, const Allocation& allocation,
            const Conflict& conflict) {
  if (!is_new(Kind::stream_race, {hash_of(earlier.name), hash_of(later.name)})) return;
  const MemoryPlace place = allocation.locate(allocation.base + conflict.offset);
  if (&earlier == &later) {
    return send_finding({.kind = Kind::stream_race,
                         .what = text("the source and the destination of ", later.name,
                                      " overlap at ", describe(place)),
                         .memory = place});
  }
  const WorkIdentity& kernel = later.is_kernel ? later : earlier;
  send_finding({.kind = Kind::stream_race,
                .what = text("no event or synchronization orders two uses of ", describe(place),
                             earlier.describe_use(conflict.earlier_writes),
                             later.describe_use(conflict.later_writes)),
                .memory = place,
                .kernel = kernel.is_kernel ? kernel.name : ""});
}

}  // namespace

std::string WorkIdentity::describe_use(bool writes) const {
  return text("\n  ", writes ? "written" : "read", " by ", is_kernel ? "kernel " : "", name, " on ",
              stream);
}

void StreamClock::set(std::size_t slot, std::uint64_t count) {
  if (slot >= counts_.size()) counts_.resize(slot + 1);
  counts_[slot] = count;
}

void StreamClock::join(const StreamClock& other) {
  if (other.size() > size()) counts_.resize(other.size());
  for (std::size_t i = 0; i < other.size(); ++i) counts_[i] = std::max(counts_[i], other[i]);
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
    for (const auto& [work, earlier] : entries_[later.allocation.get()]) {
      if (work->releases && work->number > ordered[work->slot] &&
          (earlier.atomically_written.first_in_common(later.atomically_read) ||
           earlier.atomically_read.first_in_common(later.atomically_written))) {
        ordered.set(work->slot, work->number);
      }
    }
  }
  return ordered;
}

void StreamRaces::record(const std::shared_ptr<const WorkIdentity>& work, const StreamClock& before,
                         std::span<Footprint> footprints) {
  const StreamClock ordered = signalled(before, footprints);
  for (Footprint& footprint : footprints) {
    auto& entries = entries_[footprint.allocation.get()];
    for (const Entry& earlier : entries) {
      if (earlier.work->number <= ordered[earlier.work->slot]) continue;
      if (const auto conflict = find_conflict(earlier.footprint, footprint)) {
        report(*earlier.work, *work, *footprint.allocation, *conflict);
      }
    }
    // What races with the older entry from now on races with the new one too.
    std::erase_if(entries, [&](const Entry& older) {
      return older.work->slot == work->slot && includes(footprint, older.footprint);
    });
    if (entries.size() == most_entries_per_allocation) entries.erase(entries.begin());
    if (footprint.allocation->freed) {
      entries_.erase(footprint.allocation.get());
    } else {
      entries.push_back({work, std::move(footprint)});
    }
  }
}

void StreamRaces::retire(const StreamClock& finished) {
  for (auto list = entries_.begin(); list != entries_.end();) {
    std::erase_if(list->second, [&](const Entry& entry) {
      return entry.work->number <= finished[entry.work->slot];
    });
    list = list->second.empty() ? entries_.erase(list) : std::next(list);
  }
}

}  // namespace warpcheck::sim
