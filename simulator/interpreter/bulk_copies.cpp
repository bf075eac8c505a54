#include "interpreter/bulk_copies.hpp"

#include <algorithm>

#include "interpreter/memory_access.hpp"

namespace warpcheck::sim {
namespace {

void release_source(Warp& warp, BulkCopy& copy) {
  const auto finding = std::exchange(copy.if_overwritten, std::nullopt);
  if (!finding) return;
  const Region source = find_region(warp, copy.from);
  if (std::equal(copy.data.begin(), copy.data.end(), source.data + (copy.from - source.base)))
    return;
  if (is_new("bulk source", {warp.kernel().id()})) send_finding(*finding);
}

void deliver(Warp& warp, BulkCopy& copy) {
  release_source(warp, copy);
  const Region region = find_region(warp, copy.to);
  const std::uint64_t offset = copy.to - region.base;
  if (offset + copy.data.size() > region.end) return;  // It has been freed since.
  std::ranges::copy(copy.data, region.data + offset);
  if (region.defined != nullptr) std::ranges::copy(copy.defined, region.defined + offset);
}

}  // namespace

template <class Condition>
void BulkCopies::deliver_if(Warp& warp, Condition is_due) {
  for (BulkCopy& copy : copies_) {
    if (is_due(copy)) deliver(warp, copy);
  }
  std::erase_if(copies_, is_due);
}

void BulkCopies::end_phase(Address barrier) {
  for (BulkCopy& copy : copies_) {
    if (copy.barrier == barrier) copy.phase_has_ended = true;
  }
}

void BulkCopies::pass_barrier(Warp& warp, Address barrier) {
  deliver_if(warp,
             [&](const BulkCopy& copy) { return copy.barrier == barrier && copy.phase_has_ended; });
}

void BulkCopies::commit_group(unsigned thread) {
  for (BulkCopy& copy : copies_) copy.later_groups += copy.thread == thread;
}

void BulkCopies::wait(Warp& warp, unsigned thread, std::uint32_t groups_left, bool reads_only) {
  const auto is_due = [&](const BulkCopy& copy) {
    return copy.barrier == 0 && copy.thread == thread && copy.later_groups > groups_left;
  };
  if (!reads_only) return deliver_if(warp, is_due);
  for (BulkCopy& copy : copies_) {
    if (is_due(copy)) release_source(warp, copy);
  }
}

void BulkCopies::finish(Warp& warp) {
  deliver_if(warp, [](const BulkCopy& /*copy*/) { return true; });
}

}  // namespace warpcheck::sim
