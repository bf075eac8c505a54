#include "checkers/shadow_memory.hpp"

#include <algorithm>
#include <cstring>

#include "checkers/idioms.hpp"

namespace warpcheck::sim {
namespace {

constexpr std::size_t most_spare_tables = 8192;

std::uint64_t total_bytes = 0;

/// Two atomic accesses of one size, whose scopes hold each other's thread.
bool are_atomic_together(const ShadowCell& a, const ShadowCell& b, bool same_block) {
  return a.log_element_bytes == b.log_element_bytes &&
         (same_block || (a.scope == Scope::device && b.scope == Scope::device));
}

}  // namespace

std::uint64_t ShadowMemory::bytes_in_use() { return total_bytes; }

unsigned ShadowMemory::BarrierEpoch::distance(const ShadowCell& stamp, std::uint32_t thread) const {
  if (hides(stamp, thread)) return 0;
  if (stamp.thread / warp_size == thread / warp_size) return 1;
  return in_block(stamp) ? 2 : 3;
}

std::vector<ShadowMemory::Table*>& ShadowMemory::spare_tables() {
  static auto* const spare = new std::vector<Table*>;
  return *spare;
}

ShadowMemory::Table* ShadowMemory::new_table() {
  total_bytes += sizeof(Table);
  auto& spare = spare_tables();
  if (spare.empty()) return new Table{};
  Table* const table = spare.back();
  spare.pop_back();
  std::memset(table, 0, sizeof *table);
  return table;
}

void ShadowMemory::clear() {
  auto& spare = spare_tables();
  for (const auto& [index, page] : pages_) {
    for (const auto& tables : {page->latest, page->earlier}) {
      for (Table* const table : tables) {
        if (table == nullptr) continue;
        total_bytes -= sizeof(Table);
        if (spare.size() < most_spare_tables) {
          spare.push_back(table);
        } else {
          delete table;
        }
      }
    }
  }
  pages_.clear();
  directory_.reset();
}

inline ShadowMemory::Page& ShadowMemory::page_at(std::uint64_t index) {
  Page*& page = directory_[index];
  if (page == nullptr) [[unlikely]] {
    page = pages_.emplace_back(index, std::make_unique<Page>()).second.get();
  }
  return *page;
}

void ShadowMemory::fit_cells(const Offsets& offsets, LaneMask lanes, unsigned bytes) {
  std::uint64_t boundaries = bytes;
  if (lanes == all_lanes) {
    for (const std::uint64_t offset : offsets) boundaries |= offset;
  } else {
    for (const unsigned lane : Each(lanes)) boundaries |= offsets[lane];
  }
  const unsigned log_bytes = std::countr_zero(boundaries);
  if (directory_ && log_bytes >= log_cell_bytes_) return;

  ShadowMemory coarse(size_, is_shared_);
  coarse.pages_.swap(pages_);
  const unsigned split = directory_ ? log_cell_bytes_ - log_bytes : 0;
  const std::uint64_t cells = (size_ >> log_bytes) + 1;
  log_cell_bytes_ = log_bytes;
  directory_ = zeroed_array<Page*>(cells / page_cells + 1);
  const auto spread = [&](std::uint64_t index, const Table* from, auto tables, unsigned sort) {
    const std::uint64_t first = index * page_cells << split;
    const std::uint64_t end = std::min(cells, first + (page_cells << split));
    for (std::uint64_t cell = first; from != nullptr && cell < end; ++cell) {
      Table*& to = (page_at(cell / page_cells).*tables)[sort];
      if (to == nullptr) to = new_table();
      (*to)[cell % page_cells] = (*from)[(cell - first) >> split];
    }
  };
  for (const auto& [index, page] : coarse.pages_) {
    for (unsigned sort = 0; sort < sorts; ++sort) {
      spread(index, page->latest[sort], &Page::latest, sort);
      spread(index, page->earlier[sort], &Page::earlier, sort);
    }
  }
}

inline void ShadowMemory::remember(Page& page, Sort sort, unsigned cell, const ShadowCell& stamp,
                                   unsigned lane, const BarrierEpoch& epoch) {
  const std::uint32_t thread = stamp.thread + lane;
  if (page.latest[sort] == nullptr) page.latest[sort] = new_table();
  ShadowCell& latest = (*page.latest[sort])[cell];
  if (!epoch.hides(latest, thread)) {
    if (page.earlier[sort] == nullptr) page.earlier[sort] = new_table();
    ShadowCell& earlier = (*page.earlier[sort])[cell];
    if (epoch.distance(latest, thread) >= epoch.distance(earlier, thread)) {
      earlier = latest;
    }
  }
  latest = stamp;
  latest.thread = thread;
}

void ShadowMemory::enter(AccessList& list, Sort sort, std::uint32_t block_threads) {
  list.for_each([&](const AccessList::Entry& entry, const Offsets& offsets) {
    const BarrierEpoch epoch{entry.thread - entry.thread % block_threads, block_threads,
                             entry.barrier_time, is_shared_};
    ShadowCell of_lane_0{.thread = entry.thread, .time = entry.time};
    of_lane_0.location = entry.location;
    of_lane_0.log_element_bytes = std::countr_zero(entry.element_bytes);
    fit_cells(offsets, entry.lanes, entry.bytes);
    for (const unsigned lane : Each(entry.lanes)) {
      const std::uint64_t end = (offsets[lane] + entry.bytes) >> log_cell_bytes_;
      for (std::uint64_t cell = offsets[lane] >> log_cell_bytes_; cell < end; ++cell) {
        remember(page_at(cell / page_cells), sort, cell % page_cells, of_lane_0, lane, epoch);
      }
    }
  });
  // In shared memory, the next barrier starts the list anew.
  is_shared_ ? list.clear() : void(list = {});
}

// The atomic writes of one location have one order, so a plain access follows them all if it
// follows a thread's look at the last. The writers need no fence for that, and neither does a
// store, as when the last block resets a counter. A load after a poll needs a fence, a barrier or
// an acquire: ptxas may move it ahead of a relaxed load, though not ahead of a write of its word.
bool ShadowMemory::follows_atomic_writes(const Page& page, unsigned cell, const Access& access,
                                         unsigned lane, const BlockOrder& order,
                                         const BarrierEpoch& epoch) {
  const std::uint32_t thread = epoch.first_thread + access.by.thread(lane);
  const auto follows = [&](const ShadowCell& other, bool reads) {
    return epoch.hides(other, thread) || order.is_ordered(other, reads, thread - epoch.first_thread,
                                                          idiom::needs_no_acquire_fence(access));
  };
  const ShadowCell& write = (*page.latest[atomic_write])[cell];
  if (write.time != 0 && idiom::knows_it_came_last(write.insight, access) && follows(write, false))
    return true;
  if (page.latest[atomic_read] == nullptr) return false;
  // Of the lanes that polled together, only the last is remembered.
  const ShadowCell& read = (*page.latest[atomic_read])[cell];
  if (read.time == 0) return false;
  const bool own_warp = read.thread / warp_size == thread / warp_size;
  if (access.writes()) return own_warp || follows(read, true);
  const unsigned in_block = thread - epoch.first_thread;
  if (!own_warp) return follows(read, false);
  return read.time < std::max(order.barrier_time(), order.acquire_time(in_block / warp_size)) ||
         order.is_ordered(read, false, in_block, false);
}

const ShadowCell* ShadowMemory::last_write(const Page& page, unsigned cell) {
  for (const Sort sort : {plain_write, atomic_write}) {
    const Table* const table = page.latest[sort];
    if (table != nullptr && (*table)[cell].time != 0) return &(*table)[cell];
  }
  return nullptr;
}

// The common case, in short: all that a plain access could race with is its own thread's, or lies
// before a barrier. Returns the lanes from the first for which that is not so.
template <ShadowMemory::Sort sort>
LaneMask ShadowMemory::enter_unopposed(const Access& access, const ShadowCell& of_lane_0,
                                       const BarrierEpoch& block_epoch) {
  static constexpr Table untouched{};
  const BarrierEpoch epoch = block_epoch;
  const ShadowCell stamp = of_lane_0;
  const unsigned log_cell_bytes = log_cell_bytes_;
  const unsigned cells = access.bytes >> log_cell_bytes;
  const Offsets& offsets = *access.offsets;
  for (LaneMask rest = access.by.lanes; rest != 0;) {
    const std::uint64_t index = (offsets[first_lane(rest)] >> log_cell_bytes) / page_cells;
    Page& page = page_at(index);
    if (page.latest[atomic_write] != nullptr || page.latest[atomic_read] != nullptr) return rest;
    if (page.latest[sort] == nullptr) page.latest[sort] = new_table();
    const auto table = [](const Table* or_null) -> const Table& {
      return or_null != nullptr ? *or_null : untouched;
    };
    const Table& writes = table(page.latest[plain_write]);
    const Table& earlier_writes = table(page.earlier[plain_write]);
    const Table& reads = table(page.latest[plain_read]);
    const Table& earlier_reads = table(page.earlier[plain_read]);
    for (; rest != 0; rest &= rest - 1) {
      const unsigned lane = first_lane(rest);
      const std::uint32_t thread = stamp.thread + lane;
      const std::uint64_t first = (offsets[lane] >> log_cell_bytes) - index * page_cells;
      if (first >= page_cells) break;
      if (first + cells > page_cells) return rest;
      bool hidden = true;
      for (std::uint64_t cell = first; cell < first + cells; ++cell) {
        hidden = hidden && epoch.hides(writes[cell], thread) &&
                 epoch.hides(earlier_writes[cell], thread) &&
                 (sort == plain_read ||
                  (epoch.hides(reads[cell], thread) && epoch.hides(earlier_reads[cell], thread)));
      }
      if (!hidden) return rest;
      for (std::uint64_t cell = first; cell < first + cells; ++cell) {
        if constexpr (sort == plain_read) {
          remember(page, sort, cell, stamp, lane, epoch);
        } else {
          ShadowCell& own = (*page.latest[sort])[cell];
          const bool rewrites = own.thread == thread && own.time == stamp.time &&
                                (own.rewrites || !has_lane(access.unchanged, lane));
          own = stamp;
          own.thread = thread;
          if (rewrites) own.rewrites = true;
        }
      }
    }
  }
  return 0;
}

template <ShadowMemory::Sort sort>
void ShadowMemory::check(const Access& access, const BlockOrder& order, const BarrierEpoch& epoch,
                         std::vector<Conflict>& races) {
  constexpr bool writes = sort == plain_write || sort == atomic_write;
  const unsigned log_cell_bytes = log_cell_bytes_;
  const unsigned cells = access.bytes >> log_cell_bytes;
  const ShadowCell of_lane_0 = order.stamp(access, 0);
  LaneMask rest = access.by.lanes;
  if constexpr (sort <= plain_write) {
    if (!access.order.read_only) rest = enter_unopposed<sort>(access, of_lane_0, epoch);
  }
  for (const unsigned lane : Each(rest)) {
    ShadowCell stamp = of_lane_0;
    stamp.thread += lane;
    const bool unchanged = has_lane(access.unchanged, lane);
    const auto report = [&](Hazard hazard, const ShadowCell& other, bool other_writes) {
      races.push_back({hazard, access.address(lane), {other, other_writes}, {stamp, writes}});
    };
    const std::uint64_t first = (*access.offsets)[lane] >> log_cell_bytes;
    for (std::uint64_t index = first; index < first + cells; ++index) {
      Page& page = page_at(index / page_cells);
      const unsigned cell = index % page_cells;
      const auto compare = [&](ShadowCell& other, Sort other_sort) {
        if (epoch.hides(other, stamp.thread)) return;
        const bool other_writes = other_sort == plain_write || other_sort == atomic_write;
        if (sort >= atomic_read && other_sort >= atomic_read &&
            are_atomic_together(other, stamp, epoch.in_block(other))) {
          return;
        }
        const unsigned thread = stamp.thread - epoch.first_thread;
        if (!order.is_ordered(other, !other_writes, thread,
                              idiom::needs_no_acquire_fence(access))) {
          const bool same_value =
              access.action == Action::store && other_writes && unchanged && !other.rewrites;
          report(same_value ? Hazard::same_value : Hazard::unordered, other, other_writes);
        } else if (sort == plain_write) {
          other.time = 0;  // Whatever races with that access from now on races with this write.
        }
      };
      const auto compare_all = [&](Sort other_sort) {
        if (page.latest[other_sort] == nullptr) return;
        compare((*page.latest[other_sort])[cell], other_sort);
        if (page.earlier[other_sort] != nullptr) {
          compare((*page.earlier[other_sort])[cell], other_sort);
        }
      };
      if constexpr (sort == plain_read) {
        const ShadowCell* const write = access.order.read_only ? last_write(page, cell) : nullptr;
        if (write != nullptr && order.follows(*write, false, access.by.thread(lane), false)) {
          report(Hazard::stale_cache, *write, true);
        }
      }
      if (sort == plain_write && page.latest[plain_write] != nullptr) {
        const ShadowCell& own = (*page.latest[plain_write])[cell];
        stamp.rewrites =
            own.thread == stamp.thread && own.time == stamp.time && (own.rewrites || !unchanged);
      }
      compare_all(plain_write);
      if (page.latest[atomic_write] != nullptr &&
          (sort >= atomic_read || !follows_atomic_writes(page, cell, access, lane, order, epoch))) {
        compare_all(atomic_write);
      }
      if constexpr (writes) {
        compare_all(plain_read);
        compare_all(atomic_read);
      }
      remember(page, sort, cell, stamp, 0, epoch);
      // The latest atomic read is always one that saw the latest atomic write.
      if (sort == atomic_write && page.latest[atomic_read] != nullptr) {
        remember(page, atomic_read, cell, {.thread = stamp.thread}, 0, epoch);
      }
    }
  }
}

void ShadowMemory::record(const Access& access, const BlockOrder& order,
                          std::vector<Conflict>& races) {
  const BarrierEpoch epoch{order.first_thread(), order.threads(), order.barrier_time(), is_shared_};
  const bool plain = !access.order.is_strong();
  if (is_shared_) forget_before(order);
  if (std::exchange(lists_, false)) {
    enter(reads_, plain_read, order.threads());
    enter(writes_, plain_write, order.threads());
  }
  fit_cells(*access.offsets, access.by.lanes, access.bytes);
  if (plain && access.writes()) return check<plain_write>(access, order, epoch, races);
  if (plain) return check<plain_read>(access, order, epoch, races);
  if (access.writes()) return check<atomic_write>(access, order, epoch, races);
  check<atomic_read>(access, order, epoch, races);
}

}  // namespace warpcheck::sim
