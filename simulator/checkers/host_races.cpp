#include "checkers/host_races.hpp"

#include <sys/mman.h>

#include <driver_types.h>

#include <algorithm>
#include <utility>

#include "checkers/own_work.hpp"
#include "memory/address_space.hpp"
#include "report/findings.hpp"
#include "report/host_caller.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

constexpr std::size_t most_ranges_per_allocation = 1024;
constexpr unsigned most_harmless_accesses = 4096;

Address page_below(Address address) { return address / page_bytes * page_bytes; }
Address page_above(Address address) { return page_below(address + page_bytes - 1); }

bool can_be_closed(const Allocation& allocation) {
  return allocation.has_host_view() || (allocation.kind == MemoryKind::registered &&
                                        (allocation.flags & cudaHostRegisterReadOnly) == 0);
}

/// Sets the rights to the pages of a range. Registered memory shares its first and last with the
/// program's other data, so those are left alone.
bool set_rights(const Allocation& allocation, Address begin, Address end, int rights) {
  begin = std::max(page_below(begin), page_above(allocation.base));
  end = page_above(end);
  if (allocation.kind == MemoryKind::registered)
    end = std::min(end, page_below(allocation.base + allocation.size));
  return begin < end && mprotect(pointer_to(begin), end - begin, rights) == 0;
}

void report_race(const Allocation& allocation, Address address, bool host_writes,
                 const WorkIdentity& work, bool work_writes) {
  const auto host = host_caller();
  if (!is_new(Kind::stream_race, {hash_of(work.name), hash_of(host)})) return;
  const MemoryPlace place = allocation.locate(address);
  send_finding({.kind = Kind::stream_race,
                .what = text("no synchronization orders two uses of ", describe(place),
                             work.describe_use(work_writes, address), "\n  ",
                             host_writes ? "written" : "read", " by host code"),
                .memory = place,
                .kernel = work.is_kernel ? work.name : "",
                .host = host});
}

void report_use_after_free(const Allocation& allocation, Address address, bool writes) {
  const auto host = host_caller();
  if (!is_new(Kind::use_after_free, {hash_of(host)})) return;
  const MemoryPlace place = allocation.locate(address);
  send_finding({.kind = Kind::use_after_free,
                .what = text("host code ", writes ? "writes " : "reads ", describe(place)),
                .memory = place,
                .host = host});
}

bool open(const Allocation& allocation) {
  return set_rights(allocation, allocation.base, allocation.base + allocation.size,
                    PROT_READ | PROT_WRITE);
}

}  // namespace

void HostRaces::protect(const Allocation& allocation, Protection& protection) {
  protection.opened = false;
  if (allocation.freed) return;
  open(allocation);
  for (const bool written : {false, true}) {
    // Neighbouring slots of an array take one call.
    std::pair<Address, Address> closed;
    for (const Range& range : protection.ranges) {
      if (range.written != written || (range.begin >= closed.first && range.end <= closed.second))
        continue;
      set_rights(allocation, range.begin, range.end, written ? PROT_NONE : PROT_READ);
      closed = {page_below(range.begin), page_above(range.end)};
    }
  }
}

void HostRaces::add(const Allocation& allocation, const ByteSet& used, Range range,
                    Ranges& ranges) {
  std::size_t runs = 0;
  for (auto run = used.run_from(0); run && runs++ < most_ranges_per_allocation;
       run = used.run_from(run->second)) {
    range.begin = allocation.base + run->first;
    range.end = allocation.base + run->second;
    const auto same = std::ranges::find_if(ranges, [&](const Range& older) {
      return older.work->slot == range.work->slot && older.begin == range.begin &&
             older.end == range.end && older.written == range.written;
    });
    if (same != ranges.end()) {
      same->work = range.work;
    } else if (ranges.size() < most_ranges_per_allocation) {
      ranges.push_back(range);
    }
  }
}

void HostRaces::record(const std::shared_ptr<const WorkIdentity>& work,
                       std::span<const Footprint> footprints) {
  for (const Footprint& footprint : footprints) {
    const Allocation& allocation = *footprint.allocation;
    if (!can_be_closed(allocation)) continue;
    Protection& protection = closed_[footprint.allocation];
    const std::size_t before = protection.ranges.size();
    for (const ByteSet* const used :
         {&footprint.written, &footprint.atomically_written, &footprint.read()}) {
      add(allocation, *used, {.work = work, .written = used != &footprint.read()},
          protection.ranges);
    }
    protection.harmless_accesses = 0;
    if (protection.opened || protection.ranges.size() > before) protect(allocation, protection);
    ClosedPages::lowest = std::min(ClosedPages::lowest.load(), allocation.base);
    ClosedPages::highest = std::max(ClosedPages::highest.load(), allocation.base + allocation.size);
  }
}

void HostRaces::retire(const StreamClock& finished) {
  const auto has_ended = [&](const Range& range) {
    return range.work->number <= finished[range.work->slot];
  };
  for (auto& [allocation, protection] : closed_) {
    if (std::erase_if(protection.ranges, has_ended) != 0) protect(*allocation, protection);
  }
  std::erase_if(closed_, [](const auto& entry) { return entry.second.ranges.empty(); });
  if (!closed_.empty()) return;
  ClosedPages::lowest = UINT64_MAX;
  ClosedPages::highest = 0;
}

bool HostRaces::judge(const Allocation& allocation, Protection& protection, Address first,
                      std::uint64_t bytes, bool writes) {
  const auto conflict = std::ranges::find_if(protection.ranges, [&](const Range& range) {
    return first < range.end && first + bytes > range.begin && (writes || range.written);
  });
  if (conflict == protection.ranges.end()) return false;
  report_race(allocation, std::max(first, conflict->begin), writes, *conflict->work,
              conflict->written);
  protection.ranges.clear();
  open(allocation);
  return true;
}

Opened HostRaces::reopen(Address address, bool writes) {
  // The simulator has no view of its own of registered memory.
  const bool is_own = OwnWork::is_going_on();
  const OwnWork own_work;
  // The rest of an allocation's last page is closed with it.
  const auto allocation = address_space().find(page_below(address));
  if (!allocation || !can_be_closed(*allocation)) return Opened::no;
  if (allocation->freed) {
    report_use_after_free(*allocation, address, writes);
    return open(*allocation) ? Opened::for_good : Opened::no;
  }
  // If no range is left, another thread has waited for the work since the signal was raised.
  Protection& protection = closed_[allocation];
  protection.opened = true;
  if (is_own && allocation->kind == MemoryKind::registered)
    return open(*allocation) ? Opened::for_good : Opened::no;
  if (judge(*allocation, protection, address, 1, writes)) return Opened::for_good;
  if (!set_rights(*allocation, address, address + 1, PROT_READ | PROT_WRITE)) return Opened::no;
  return ++protection.harmless_accesses < most_harmless_accesses ? Opened::for_one_access
                                                                 : Opened::for_good;
}

void HostRaces::reopen_range(Address first, std::uint64_t bytes, bool writes) {
  const OwnWork own_work;
  const auto entry = closed_.find(address_space().find(first));
  if (entry == closed_.end()) return;
  auto& [allocation, protection] = *entry;
  bytes = std::min(bytes, allocation->base + allocation->size - first);
  if (judge(*allocation, protection, first, bytes, writes)) return;
  set_rights(*allocation, first, first + bytes, PROT_READ | PROT_WRITE);
  protection.opened = true;
  // The call may still be going on when another thread's access ends.
  protection.harmless_accesses = most_harmless_accesses;
}

void HostRaces::close_again() {
  for (auto& [allocation, protection] : closed_) {
    if (protection.opened && protection.harmless_accesses < most_harmless_accesses)
      protect(*allocation, protection);
  }
}

}  // namespace warpcheck::sim
