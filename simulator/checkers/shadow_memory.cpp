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
  drop_deferred_reads();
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

inline void ShadowMemory::remember(Page& page, Sort sort, unsigned cell, ShadowCell stamp,
                                   const BarrierEpoch& epoch) {
  if (page.latest[sort] == nullptr) page.latest[sort] = new_table();
  ShadowCell& latest = (*page.latest[sort])[cell];
  if (!epoch.hides(latest, stamp.thread)) {
    if (page.earlier[sort] == nullptr) page.earlier[sort] = new_table();
    ShadowCell& earlier = (*page.earlier[sort])[cell];
    if (epoch.distance(latest, stamp.thread) >= epoch.distance(earlier, stamp.thread)) {
      earlier = latest;
    }
  }
  latest = stamp;
}

std::uint64_t ShadowMemory::deferred_bytes() const {
  return deferred_.size() * sizeof(DeferredRead) + patterns_.size() * sizeof(patterns_[0]);
}

void ShadowMemory::drop_deferred_reads() {
  total_bytes -= deferred_bytes();
  deferred_.clear();
  patterns_.clear();
  if (is_shared_) return;  // The next barrier starts the list anew.
  deferred_.shrink_to_fit();
  patterns_.shrink_to_fit();
}

void ShadowMemory::defer(const Access& access, const ShadowCell& stamp, const BarrierEpoch& epoch) {
  constexpr std::size_t patterns_tried = 6;
  const auto base = static_cast<std::uint32_t>((*access.offsets)[first_lane(access.by.lanes)]);
  PerLane<std::uint32_t> pattern;
  for (unsigned lane = 0; lane < warp_size; ++lane) pattern[lane] = (*access.offsets)[lane] - base;
  for (const unsigned lane : Each(~access.by.lanes)) pattern[lane] = 0;
  if (deferred_.empty()) {
    deferred_.reserve(20);
    patterns_.reserve(7);
  }
  const auto oldest = patterns_.end() - std::min(patterns_tried, patterns_.size());
  const std::size_t index = std::find(oldest, patterns_.end(), pattern) - patterns_.begin();
  if (index == patterns_.size()) {
    patterns_.push_back(pattern);
    total_bytes += sizeof pattern;
  }
  deferred_.push_back(
      {base, static_cast<std::uint32_t>(index), access.by.lanes, access.bytes, stamp, epoch});
  total_bytes += sizeof(DeferredRead);
}

void ShadowMemory::enter_deferred_reads() {
  defers_reads_ = false;
  for (const DeferredRead& read : deferred_) {
    Offsets offsets;
    for (unsigned l = 0; l < warp_size; ++l) offsets[l] = read.base + patterns_[read.pattern][l];
    fit_cells(offsets, read.lanes, read.bytes);
    for (const unsigned lane : Each(read.lanes)) {
      ShadowCell stamp = read.stamp;
      stamp.thread += lane;
      const std::uint64_t end = (offsets[lane] + read.bytes) >> log_cell_bytes_;
      for (std::uint64_t cell = offsets[lane] >> log_cell_bytes_; cell < end; ++cell) {
        remember(page_at(cell / page_cells), plain_read, cell % page_cells, stamp, read.epoch);
      }
    }
  }
  drop_deferred_reads();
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

template <ShadowMemory::Sort sort>
void ShadowMemory::check(const Access& access, const BlockOrder& order, const BarrierEpoch& epoch,
                         std::vector<Conflict>& races) {
  constexpr bool writes = sort == plain_write || sort == atomic_write;
  const unsigned log_cell_bytes = log_cell_bytes_;
  const unsigned cells = access.bytes >> log_cell_bytes;
  const ShadowCell of_lane_0 = order.stamp(access, 0);
  for (const unsigned lane : Each(access.by.lanes)) {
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
      remember(page, sort, cell, stamp, epoch);
      // The latest atomic read is always one that saw the latest atomic write.
      if (sort == atomic_write && page.latest[atomic_read] != nullptr) {
        remember(page, atomic_read, cell, {.thread = stamp.thread}, epoch);
      }
    }
  }
}

void ShadowMemory::record(const Access& access, const BlockOrder& order,
                          std::vector<Conflict>& races) {
  const BarrierEpoch epoch{order.first_thread(), order.threads(), order.barrier_time(), is_shared_};
  const bool plain = !access.order.is_strong();
  if (is_shared_ && latest_time_ < epoch.barrier_time) {
    drop_deferred_reads();
    defers_reads_ = true;
  }
  latest_time_ = order.now();
  if (defers_reads_) {
    // The list may grow to a few times the size of the cells that it stands for.
    const bool has_room = deferred_bytes() < 24 * size_ + (1U << 20);
    if (plain && !access.writes() && has_room && size_ <= UINT32_MAX)
      return defer(access, order.stamp(access, 0), epoch);
    enter_deferred_reads();
  }
  fit_cells(*access.offsets, access.by.lanes, access.bytes);
  if (plain && access.writes()) return check<plain_write>(access, order, epoch, races);
  if (plain) return check<plain_read>(access, order, epoch, races);
  if (access.writes()) return check<atomic_write>(access, order, epoch, races);
  check<atomic_read>(access, order, epoch, races);
}

}  // namespace warpcheck::sim
