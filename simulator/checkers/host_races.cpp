#include "checkers/host_races.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <utility>

#include "memory/address_space.hpp"
#include "report/findings.hpp"
#include "report/host_caller.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

constexpr std::size_t most_stretches_per_allocation = 16;

/// Calls `visit` with each run of pages whose bytes in bounds lie wholly in `used`.
template <class Visit>
void for_each_stretch(const ByteSet& used, const Allocation& allocation, Visit visit) {
  const std::uint64_t size = allocation.end;
  const auto range = [&](std::uint64_t begin, std::uint64_t most_bytes) {
    const std::uint64_t first = std::max(begin, allocation.begin);
    ByteSet bytes(allocation.size);
    bytes.add(first, std::min(begin + most_bytes, size) - first);
    return bytes;
  };
  for (std::uint64_t end = 0; end < size; end += page_bytes) {
    const auto next = used.first_in_common(range(end, size));
    if (!next) return;
    const std::uint64_t begin = end = *next / page_bytes * page_bytes;
    while (end < size && used.includes(range(end, page_bytes))) end += page_bytes;
    if (end != begin) visit(begin, std::min(end, size));
  }
}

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
      mprotect(pointer_to(allocation.base + stretch.begin), stretch.end - stretch.begin,
               written ? PROT_NONE : PROT_READ);
    }
  }
}

void HostRaces::close(const std::shared_ptr<Allocation>& allocation, const Stretch& stretch) {
  Stretches& stretches = closed_[allocation];
  const auto same = std::ranges::find_if(stretches, [&](const Stretch& older) {
    return older.work->slot == stretch.work->slot && older.begin == stretch.begin &&
           older.end == stretch.end && older.written == stretch.written;
  });
  if (same != stretches.end()) {
    same->work = stretch.work;
  } else if (stretches.size() < most_stretches_per_allocation) {
    stretches.push_back(stretch);
    protect(*allocation, stretches);
  }
}

void HostRaces::record(const std::shared_ptr<const WorkIdentity>& work,
                       std::span<const Footprint> footprints) {
  for (const Footprint& footprint : footprints) {
    if (!footprint.allocation->has_host_view()) continue;
    for (const ByteSet* const used :
         {&footprint.written, &footprint.atomically_written, &footprint.read}) {
      for_each_stretch(*used, *footprint.allocation, [&](std::uint64_t begin, std::uint64_t end) {
        close(footprint.allocation, {work, begin, end, used != &footprint.read});
      });
    }
  }
}

void HostRaces::retire(const StreamClock& finished) {
  const auto has_ended = [&](const Stretch& stretch) {
    return stretch.work->number <= finished[stretch.work->slot];
  };
  for (auto entry = closed_.begin(); entry != closed_.end();) {
    auto& [allocation, stretches] = *entry;
    if (std::erase_if(stretches, has_ended) != 0) protect(*allocation, stretches);
    entry = stretches.empty() ? closed_.erase(entry) : std::next(entry);
  }
}

bool HostRaces::reopen(Address address, bool writes) {
  // The rest of an allocation's last page is closed with it.
  const auto allocation = address_space().find(address / page_bytes * page_bytes);
  if (!allocation || !allocation->has_host_view()) return false;
  // If no stretch is left, another thread has waited for the work since the signal was raised.
  const Stretches stretches = std::exchange(closed_[allocation], {});
  const std::uint64_t offset = address - allocation->base;
  const auto conflict = std::ranges::find_if(stretches, [&](const Stretch& stretch) {
    return offset >= stretch.begin && offset < stretch.end && (writes || stretch.written);
  });
  if (allocation->freed) {
    report_use_after_free(*allocation, address, writes);
  } else if (conflict != stretches.end()) {
    report_race(*allocation, address, writes, *conflict->work, conflict->written);
  }
  return open(*allocation);
}

}  // namespace warpcheck::sim
