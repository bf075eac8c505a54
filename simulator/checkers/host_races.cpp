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

constexpr std::size_t most_stretches_per_allocation = 16;

std::uint64_t page_of(std::uint64_t offset) { return offset / page_bytes * page_bytes; }

void report_race(const Allocation& allocation, Address address, bool host_writes,
                 const WorkIdentity& work, bool work_writes) {
  const std::string place = describe_host_caller();
  if (!is_new(kind::stream_race, {cause(work.name), cause(place)})) return;
  send_finding({.kind = kind::stream_race,
                .message = text("no synchronization orders two uses of ",
                                allocation.describe(address), work.describe_use(work_writes),
                                "\n  ", host_writes ? "written" : "read", " by host code", place),
                .kernel = work.is_kernel ? work.name : ""});
}

void report_use_after_free(const Allocation& allocation, Address address, bool writes) {
  const std::string place = describe_host_caller();
  if (!is_new(kind::use_after_free, {cause(place)})) return;
  send_finding({.kind = kind::use_after_free,
                .message = text("host code ", writes ? "writes " : "reads ",
                                allocation.describe(address), place)});
}

bool open(const Allocation& allocation) {
  return mprotect(pointer_to(allocation.base), allocation.size, PROT_READ | PROT_WRITE) == 0;
}

}  // namespace

void HostRaces::protect(const Allocation& allocation, const Stretches& stretches) {
  if (allocation.freed) return;
  open(allocation);
  for (const bool written : {false, true}) {
    for (const Stretch& stretch : stretches) {
      if (stretch.written != written) continue;
      const std::uint64_t first = page_of(stretch.begin);
      mprotect(pointer_to(allocation.base + first), stretch.end - first,
               written ? PROT_NONE : PROT_READ);
    }
  }
}

void HostRaces::add(const ByteSet& used, Stretch stretch, std::uint64_t size,
                    Stretches& stretches) {
  const bool whole_pages = !settings().runs_cases;
  std::size_t runs = 0;
  for (auto run = used.run_from(0); run && runs < most_stretches_per_allocation;
       run = used.run_from(run->second)) {
    std::tie(stretch.begin, stretch.end) = *run;
    if (whole_pages) stretch.begin = page_of(stretch.begin + page_bytes - 1);
    if (whole_pages && stretch.end != size) stretch.end = page_of(stretch.end);
    if (stretch.begin >= stretch.end) continue;
    ++runs;
    const auto same = std::ranges::find_if(stretches, [&](const Stretch& older) {
      return older.work->slot == stretch.work->slot && older.begin == stretch.begin &&
             older.end == stretch.end && older.written == stretch.written;
    });
    if (same != stretches.end()) {
      same->work = stretch.work;
    } else if (stretches.size() < most_stretches_per_allocation) {
      stretches.push_back(stretch);
    }
  }
}

void HostRaces::record(const std::shared_ptr<const WorkIdentity>& work,
                       std::span<const Footprint> footprints) {
  for (const Footprint& footprint : footprints) {
    const Allocation& allocation = *footprint.allocation;
    if (!allocation.has_host_view()) continue;
    Closure& closure = closed_[footprint.allocation];
    const std::size_t before = closure.stretches.size();
    for (const ByteSet* const used :
         {&footprint.written, &footprint.atomically_written, &footprint.read}) {
      add(*used, {.work = work, .written = used != &footprint.read}, allocation.size,
          closure.stretches);
    }
    if (std::exchange(closure.opened, false) || closure.stretches.size() > before) {
      protect(allocation, closure.stretches);
    }
  }
}

void HostRaces::retire(const StreamClock& finished) {
  const auto has_ended = [&](const Stretch& stretch) {
    return stretch.work->number <= finished[stretch.work->slot];
  };
  for (auto entry = closed_.begin(); entry != closed_.end();) {
    const auto& allocation = entry->first;
    Stretches& stretches = entry->second.stretches;
    if (std::erase_if(stretches, has_ended) != 0) protect(*allocation, stretches);
    entry = stretches.empty() ? closed_.erase(entry) : std::next(entry);
  }
}

bool HostRaces::reopen(Address address, bool writes) {
  // The rest of an allocation's last page is closed with it.
  const auto allocation = address_space().find(page_of(address));
  if (!allocation || !allocation->has_host_view()) return false;
  // If no stretch is left, another thread has waited for the work since the signal was raised.
  Closure& closure = closed_[allocation];
  Stretches& stretches = closure.stretches;
  const std::uint64_t offset = address - allocation->base;
  const auto conflict = std::ranges::find_if(stretches, [&](const Stretch& stretch) {
    return offset >= stretch.begin && offset < stretch.end && (writes || stretch.written);
  });
  if (!allocation->freed && conflict == stretches.end()) {
    closure.opened = true;
    return mprotect(pointer_to(page_of(address)), page_bytes, PROT_READ | PROT_WRITE) == 0;
  }
  if (allocation->freed) {
    report_use_after_free(*allocation, address, writes);
  } else {
    report_race(*allocation, address, writes, *conflict->work, conflict->written);
  }
  stretches.clear();
  return open(*allocation);
}

}  // namespace warpcheck::sim
