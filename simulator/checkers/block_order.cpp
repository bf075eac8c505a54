#include "checkers/block_order.hpp"

#include <algorithm>

#include "checkers/idioms.hpp"

// Each block has one row of `VectorClock` for each warp, and one more whose first time is its last
// barrier. A warp's row gives, for each lane, the time before which all its accesses are known, and
// then the time before which its reads are.
namespace warpcheck::sim {
namespace {

unsigned levels_of(Scope scope) { return scope == Scope::device ? 2 : 1; }

}  // namespace

void LaneClock::meet(LaneMask lanes, bool whole_warp, Time now) {
  if (whole_warp) {
    whole_warp_ = now;
    has_parts_ = false;
    return;
  }
  if (!has_parts_) {
    if (!parts_) parts_ = std::make_unique<PerLane<PerLane<Time>>>();
    for (auto& row : *parts_) row.fill(whole_warp_);
    has_parts_ = true;
  }
  PerLane<Time> common{};
  for (const unsigned lane : Each(lanes)) {
    for (unsigned i = 0; i < warp_size; ++i) common[i] = std::max(common[i], (*parts_)[lane][i]);
  }
  for (const unsigned lane : Each(lanes)) common[lane] = now;
  for (const unsigned lane : Each(lanes)) (*parts_)[lane] = common;
}

void BlockOrder::ThreadClocks::join_acquired(const ThreadClocks& other) {
  known.join(other.known);
  for (unsigned level = 0; level < 2; ++level) observed[level].join(other.observed[level]);
}

void BlockOrder::ThreadClocks::join_fenced(const ThreadClocks& other) {
  for (unsigned level = 0; level < 2; ++level) fenced[level].join(other.fenced[level]);
}

void BlockOrder::start(Time& clock, std::uint32_t block, unsigned warps) {
  clock_ = &clock;
  block_ = block;
  threads_ = warps * warp_size;
  barrier_time_ = known_barrier_ = ++clock;
  shared_ = {};
  block_has_fenced_ = false;
  warps_.resize(warps);
  for (Warp& warp : warps_) {
    warp.synchronized.reset();
    warp.converged.reset();
    warp.has_fenced = false;
    warp.acquire_time = 0;
    warp.lanes.reset();
  }
}

std::uint64_t BlockOrder::row_of(std::uint32_t block, unsigned warp) const {
  return std::uint64_t{block} * (warps_.size() + 1) + warp;
}

BlockOrder::Lanes& BlockOrder::lanes_of(unsigned warp) {
  auto& lanes = warps_[warp].lanes;
  if (!lanes) lanes = std::make_unique<Lanes>();
  lanes->alike = 0;
  return *lanes;
}

VectorClock BlockOrder::own_times(unsigned warp, LaneMask lanes, const PerLane<Time>& times) const {
  VectorClock::Row row{};
  Time latest = 0;
  for (const unsigned lane : Each(lanes)) latest = std::max(latest, row[lane] = times[lane]);
  return latest != 0 ? VectorClock(row_of(block_, warp), row) : VectorClock();
}

VectorClock BlockOrder::past_of(unsigned warp, unsigned lane, Time own_time) {
  if (known_barrier_ != barrier_time_) {
    shared_.known.join(VectorClock(row_of(block_, warps_.size()), {barrier_time_}));
    known_barrier_ = barrier_time_;
  }
  const Warp& state = warps_[warp];
  VectorClock::Row row;
  for (unsigned other = 0; other < warp_size; ++other) {
    row[other] = state.synchronized.seen(lane, other);
    row[warp_size + other] = state.converged.seen(lane, other);
  }
  row[lane] = std::max(row[lane], own_time);
  VectorClock past = shared_.known;
  if (state.lanes) past.join(state.lanes->clocks[lane].known);
  past.join(VectorClock(row_of(block_, warp), row));
  return past;
}

BlockOrder::ThreadClocks BlockOrder::pool(unsigned warp, LaneMask lanes, bool with_fences) {
  ThreadClocks pooled;
  const Lanes& state = *warps_[warp].lanes;
  for (const unsigned lane : Each(lanes)) pooled.join_acquired(state.clocks[lane]);
  if (with_fences && warps_[warp].has_fenced) {
    for (const unsigned lane : Each(lanes)) pooled.join_fenced(state.clocks[lane]);
    for (unsigned level = 0; level < 2; ++level) {
      pooled.fenced[level].join(own_times(warp, lanes, state.fence_time[level]));
    }
  }
  return pooled;
}

void BlockOrder::block_barrier() {
  barrier_time_ = ++*clock_;
  for (unsigned warp = 0; warp < warps_.size(); ++warp) {
    Warp& state = warps_[warp];
    if (!state.lanes) continue;
    const ThreadClocks pooled = pool(warp, all_lanes, idiom::barrier_passes_fences);
    shared_.join_acquired(pooled);
    shared_.join_fenced(pooled);
    block_has_fenced_ = block_has_fenced_ || state.has_fenced;
    state.has_fenced = false;
    state.lanes.reset();
  }
}

VectorClock BlockOrder::arrive(unsigned warp) {
  warp_barrier(warp, all_lanes, true);
  return past_of(warp, 0, 0);
}

void BlockOrder::depart(unsigned warp, const VectorClock& arrivals) {
  for (ThreadClocks& clocks : lanes_of(warp).clocks) clocks.known.join(arrivals);
}

void BlockOrder::warp_barrier(unsigned warp, LaneMask lanes, bool whole_warp) {
  Warp& state = warps_[warp];
  state.synchronized.meet(lanes, whole_warp, ++*clock_);
  if (!state.lanes || (!state.has_fenced && (lanes & ~state.lanes->alike) == 0)) return;
  state.lanes->alike = lanes;
  const ThreadClocks pooled =
      pool(warp, whole_warp ? all_lanes : lanes, idiom::barrier_passes_fences);
  for (const unsigned lane : Each(lanes)) state.lanes->clocks[lane] = pooled;
}

void BlockOrder::converge(unsigned warp, LaneMask lanes, bool whole_warp) {
  Warp& state = warps_[warp];
  state.converged.meet(lanes, whole_warp, ++*clock_);
  if (!state.lanes || (lanes & ~state.lanes->alike) == 0) return;
  state.lanes->alike = lanes;
  const ThreadClocks pooled = pool(warp, lanes, false);
  for (const unsigned lane : Each(lanes)) {
    state.lanes->clocks[lane].known = pooled.known;
    state.lanes->clocks[lane].observed = pooled.observed;
  }
}

void BlockOrder::fence(unsigned warp, LaneMask lanes, Ordering order) {
  Lanes& state = lanes_of(warp);
  const bool alike =
      warps_[warp].synchronized.same_for_all_lanes() && warps_[warp].converged.same_for_all_lanes();
  const Time now = ++*clock_;
  if (order.acquires) warps_[warp].acquire_time = now;
  VectorClock past;
  const ThreadClocks* previous = nullptr;
  for (const unsigned lane : Each(lanes)) {
    ThreadClocks& clocks = state.clocks[lane];
    for (unsigned level = 0; order.acquires && level < levels_of(order.scope); ++level) {
      clocks.known.join(shared_.observed[level]);
      clocks.known.join(std::exchange(clocks.observed[level], {}));
    }
    if (!order.releases) continue;
    if (previous == nullptr || !alike || !clocks.known.is(previous->known)) {
      past = past_of(warp, lane, 0);
    }
    previous = &clocks;
    for (unsigned level = 0; level < levels_of(order.scope); ++level) {
      clocks.fenced[level].join(past);
      state.fence_time[level][lane] = now;
    }
    warps_[warp].has_fenced = true;
  }
}

void BlockOrder::publish(unsigned thread, ReleaseClock& signal, Scope scope, bool releases) {
  const unsigned warp = thread / warp_size;
  const unsigned lane = thread % warp_size;
  if (signal.block != block_) signal.within_block = {};
  signal.block = block_;
  const VectorClock past = releases ? past_of(warp, lane, ++*clock_) : VectorClock();
  for (unsigned level = 0; level < levels_of(scope); ++level) {
    VectorClock& passed = level == 0 ? signal.within_block : signal.device_wide;
    VectorClock news = past;
    news.join(shared_.fenced[level]);
    if (warps_[warp].has_fenced) {
      const Lanes& state = *warps_[warp].lanes;
      news.join(state.clocks[lane].fenced[level]);
      if (!releases) news.join(own_times(warp, lane_bit(lane), state.fence_time[level]));
    }
    passed.join(news);
  }
}

void BlockOrder::observe(unsigned thread, const ReleaseClock& signal, Ordering order) {
  ThreadClocks& clocks = lanes_of(thread / warp_size).clocks[thread % warp_size];
  if (signal.block == block_) {
    (order.acquires ? clocks.known : clocks.observed[0]).join(signal.within_block);
  }
  if (order.scope == Scope::device) {
    (order.acquires ? clocks.known : clocks.observed[1]).join(signal.device_wide);
  }
}

bool BlockOrder::covers(const VectorClock& clock, const ShadowCell& earlier,
                        bool earlier_reads) const {
  if (clock.empty()) return false;
  const std::uint32_t block = earlier.thread / threads();
  const std::uint64_t row = row_of(block, earlier.thread % threads() / warp_size);
  const unsigned lane = earlier.thread % warp_size;
  return earlier.time < clock.at(row, lane) ||
         earlier.time < clock.at(row_of(block, warps_.size()), 0) ||
         (earlier_reads && earlier.time < clock.at(row, warp_size + lane));
}

bool BlockOrder::is_ordered(const ShadowCell& earlier, bool earlier_reads, unsigned thread,
                            bool coherent) const {
  const Warp& state = warps_[thread / warp_size];
  const unsigned lane = thread % warp_size;
  const unsigned other_lane = earlier.thread % warp_size;
  if (earlier.thread / warp_size == (first_thread() + thread) / warp_size) {
    if (earlier.time < state.synchronized.seen(lane, other_lane)) return true;
    if (earlier_reads && earlier.time < state.converged.seen(lane, other_lane)) return true;
  }
  const auto sees = [&](const ThreadClocks& clocks) {
    const auto has = [&](const VectorClock& clock) {
      return covers(clock, earlier, earlier_reads);
    };
    return has(clocks.known) || (coherent && (has(clocks.observed[0]) || has(clocks.observed[1])));
  };
  return (state.lanes && sees(state.lanes->clocks[lane])) || sees(shared_);
}

bool BlockOrder::follows(const ShadowCell& earlier, bool earlier_reads, unsigned thread,
                         bool coherent) const {
  const std::uint32_t in_block = earlier.thread - first_thread();
  return earlier.time == 0 || in_block == thread ||
         (in_block < threads() && earlier.time < barrier_time_) ||
         is_ordered(earlier, earlier_reads, thread, coherent);
}

VectorClock BlockOrder::told_to(unsigned thread) const {
  VectorClock told = shared_.known;
  if (const auto& lanes = warps_[thread / warp_size].lanes) {
    told.join(lanes->clocks[thread % warp_size].known);
  }
  return told;
}

bool BlockOrder::tells_of(const VectorClock& told, std::uint32_t other) const {
  return told.at(row_of(other / threads(), other % threads() / warp_size), other % warp_size) != 0;
}

bool BlockOrder::tells_of_block(const VectorClock& told, std::uint32_t other) const {
  const std::uint32_t first = other - other % threads();
  for (std::uint32_t thread = first; thread < first + threads() && !told.empty(); ++thread) {
    if (tells_of(told, thread)) return true;
  }
  return false;
}

}  // namespace warpcheck::sim
