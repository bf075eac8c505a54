#include "checkers/host_races.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "memory/address_space.hpp"
#include "report/findings.hpp"
#include "report/host_caller.hpp"
#include "report/settings.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

constexpr std::size_t most_ranges_per_allocation = 16;

std::uint64_t page_of(std::uint64_t offset) { return offset / page_bytes * page_bytes; }

void report_race(const Allocation& allocation, Address address, bool host_writes,
                 const WorkIdentity& work, bool work_writes) {
  const auto host = host_caller();
  if (!is_new(Kind::stream_race, {hash_of(work.name), hash_of(host)})) return;
  const MemoryPlace place = allocation.locate(address);
  send_finding({.kind = Kind::stream_race,
                .what = text("no synchronization orders two uses of ", describe(place),
                             work.describe_use(work_writes), "\n  ",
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
  return mprotect(pointer_to(allocation.base), allocation.size, PROT_READ | PROT_WRITE) == 0;
}

}  // namespace

void HostRaces::protect(const Allocation& allocation, const Ranges& ranges) {
  if (allocation.freed) return;
  open(allocation);
  for (const bool written : {false, true}) {
    for (const Range& range : ranges) {
      if (range.written != written) continue;
      const std::uint64_t first = page_of(range.begin);
      mprotect(pointer_to(allocation.base + first), range.end - first,
               written ? PROT_NONE : PROT_READ);
    }
  }
}

void HostRaces::add(const ByteSet& used, Range range, std::uint64_t size, Ranges& ranges) {
  const bool whole_pages = !settings().runs_cases;
  std::size_t runs = 0;
  for (auto run = used.run_from(0); run && runs < most_ranges_per_allocation;
       run = used.run_from(run->second)) {
    std::tie(range.begin, range.end) = *run;
    if (whole_pages) range.begin = page_of(range.begin + page_bytes - 1);
    if (whole_pages && range.end != size) range.end = page_of(range.end);
    if (range.begin >= range.end) continue;
    ++runs;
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
    if (!allocation.has_host_view()) continue;
    Protection& protection = closed_[footprint.allocation];
    const std::size_t before = protection.ranges.size();
    for (const ByteSet* const used :
         {&footprint.written, &footprint.atomically_written, &footprint.read}) {
      add(*used, {.work = work, .written = used != &footprint.read}, allocation.size,
          protection.ranges);
    }
    if (std::exchange(protection.opened, false) || protection.ranges.size() > before) {
      protect(allocation, protection.ranges);
    }
  }
}

void HostRaces::retire(const StreamClock& finished) {
  const auto has_ended = [&](const Range& range) {
    return range.work->number <= finished[range.work->slot];
  };
  for (auto entry = closed_.begin(); entry != closed_.end();) {
    const auto& allocation = entry->first;
    Ranges& ranges = entry->second.ranges;
    if (std::erase_if(ranges, has_ended) != 0) protect(*allocation, ranges);
    entry = ranges.empty() ? closed_.erase(entry) : std::next(entry);
  }
}

bool HostRaces::reopen(Address address, bool writes) {
  // The rest of an allocation's last page is closed with it.
  const auto allocation = address_space().find(page_of(address));
  if (!allocation || !allocation->has_host_view()) return false;
  // If no range is left, another thread has waited for the work since the signal was raised.
  Protection& protection = closed_[allocation];
  Ranges& ranges = protection.ranges;
  const std::uint64_t offset = address - allocation->base;
  const auto conflict = std::ranges::find_if(ranges, [&](const Range& range) {
    return offset >= range.begin && offset < range.end && (writes || range.written);
  });
  if (!allocation->freed && conflict == ranges.end()) {
    protection.opened = true;
    return mprotect(pointer_to(page_of(address)), page_bytes, PROT_READ | PROT_WRITE) == 0;
  }
  if (allocation->freed) {
    report_use_after_free(*allocation, address, writes);
  } else {
    report_race(*allocation, address, writes, *conflict->work, conflict->written);
  }
  ranges.clear();
  return open(*allocation);
}

}  // namespace warpcheck::sim
