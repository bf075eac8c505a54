#include "interpreter/stale_values.hpp"

namespace warpcheck::sim {

void StaleValues::note_write(Address address, std::uint64_t before, std::uint64_t after,
                             const BlockOrder& order, unsigned thread) {
  if (before == after) return note_read(address);
  unread_[address] = {
      before, after, {.thread = order.first_thread() + thread, .time = order.now()}};
}

std::optional<std::uint64_t> StaleValues::older_value(Address address, std::uint64_t latest,
                                                      const BlockOrder& order,
                                                      unsigned thread) const {
  const auto entry = unread_.find(address);
  if (entry == unread_.end()) return std::nullopt;
  const auto& [before, after, by] = entry->second;
  // Fences have one order among themselves, which Dekker's algorithm and its like count on.
  const bool has_fenced_since = order.acquire_time(thread / warp_size) > by.time;
  if (after != latest || has_fenced_since || order.follows(by, false, thread, true)) {
    return std::nullopt;
  }
  return before;
}

}  // namespace warpcheck::sim
