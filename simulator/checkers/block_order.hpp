// The part of the memory model that one resident block holds: what each of its threads has seen.
//
// Barriers of a block and of a warp, which give nearly all order, cost one time stamp each. Vector
// clocks come into play only with fences, acquires and releases.
#pragma once

#include <memory>
#include <vector>

#include "checkers/conflict.hpp"
#include "checkers/idioms.hpp"

namespace warpcheck::sim {

/// What reading one location with an acquire would teach a thread.
struct ReleaseClock {
  VectorClock device_wide;
  VectorClock within_block;
  std::uint32_t block = 0;
  std::uint32_t last_writer = 0;
};

/// For each two lanes of a warp, the time before which the one has seen what the other did.
class LaneClock {
 public:
  void reset() {
    whole_warp_ = 0;
    has_parts_ = false;
  }
  void meet(LaneMask lanes, bool whole_warp, Time now);
  Time seen(unsigned by, unsigned of) const { return has_parts_ ? (*parts_)[by][of] : whole_warp_; }
  bool same_for_all_lanes() const { return !has_parts_; }

 private:
  Time whole_warp_ = 0;
  bool has_parts_ = false;
  std::unique_ptr<PerLane<PerLane<Time>>> parts_;
};

/// The order that the threads of one resident block have seen. `thread` counts within the block.
class BlockOrder {
 public:
  void start(Time& clock, std::uint32_t block, unsigned warps);

  Time now() const { return *clock_; }
  /// What any thread of the block did before this time is ordered before what any does next.
  Time barrier_time() const { return barrier_time_; }
  std::uint32_t first_thread() const { return block_ * threads(); }
  std::uint32_t threads() const { return threads_; }

  void block_barrier();
  /// The two halves of a barrier for some of the warps.
  VectorClock arrive(unsigned warp);
  void depart(unsigned warp, const VectorClock& arrivals);
  void warp_barrier(unsigned warp, LaneMask lanes, bool whole_warp);
  /// A shuffle or a vote. It is no memory barrier, but the loads before it have been made.
  void converge(unsigned warp, LaneMask lanes, bool whole_warp);

  void fence(unsigned warp, LaneMask lanes, Ordering order);
  /// Whether a relaxed write by this warp can pass anything on.
  bool has_fenced(unsigned warp) const { return warps_[warp].has_fenced || block_has_fenced_; }
  /// Call after the access that acquires has been recorded.
  void note_acquire(unsigned warp) { warps_[warp].acquire_time = ++*clock_; }
  /// When a lane of the warp last acquired, by a fence or by an access.
  Time acquire_time(unsigned warp) const { return warps_[warp].acquire_time; }
  void publish(unsigned thread, ReleaseClock& signal, Scope scope, bool releases);
  void observe(unsigned thread, const ReleaseClock& signal, Ordering order);

  /// `coherent`: the later access bypasses the caches, and so needs no fence after a flag's load.
  bool is_ordered(const ShadowCell& earlier, bool earlier_reads, unsigned thread,
                  bool coherent) const;
  /// The same, for any earlier access: none at all, the thread's own, or one before a barrier.
  bool follows(const ShadowCell& earlier, bool earlier_reads, unsigned thread, bool coherent) const;
  /// What a lane's access, made now, leaves behind.
  ShadowCell stamp(const Access& access, unsigned lane) const {
    ShadowCell cell{.thread = first_thread() + access.by.thread(lane), .time = now()};
    cell.location = access.location;
    cell.insight = idiom::insight_of(access);
    cell.log_element_bytes = std::countr_zero(access.element_bytes);
    cell.scope = access.order.scope;
    return cell;
  }

  /// All that the thread has acquired.
  VectorClock told_to(unsigned thread) const;
  /// Whether that holds any release by a thread of the grid.
  bool tells_of(const VectorClock& told, std::uint32_t other) const;
  /// The same for any thread of that one's block.
  bool tells_of_block(const VectorClock& told, std::uint32_t other) const;
  /// Whether a thread that had acquired the clock would follow the access.
  bool covers(const VectorClock& clock, const ShadowCell& earlier, bool earlier_reads) const;

 private:
  /// Arrays of two are for block scope and device scope.
  struct ThreadClocks {
    VectorClock known;
    /// Read by relaxed loads. The next fence makes it known.
    std::array<VectorClock, 2> observed;
    /// As of the last fence. The next relaxed write passes it on.
    std::array<VectorClock, 2> fenced;

    void join_acquired(const ThreadClocks& other);
    void join_fenced(const ThreadClocks& other);
  };

  struct Lanes {
    PerLane<ThreadClocks> clocks;
    /// Completes `fenced` with the lane's own accesses, so that lanes can share the rest.
    std::array<PerLane<Time>, 2> fence_time{};
    /// Lanes that are known to have acquired the same, so that their meeting changes nothing.
    LaneMask alike = 0;
  };

  struct Warp {
    LaneClock synchronized;
    LaneClock converged;
    bool has_fenced = false;
    Time acquire_time = 0;
    std::unique_ptr<Lanes> lanes;
  };

  std::uint64_t row_of(std::uint32_t block, unsigned warp) const;
  /// For changing them.
  Lanes& lanes_of(unsigned warp);
  VectorClock own_times(unsigned warp, LaneMask lanes, const PerLane<Time>& times) const;
  VectorClock past_of(unsigned warp, unsigned lane, Time own_time);
  ThreadClocks pool(unsigned warp, LaneMask lanes, bool with_fences);

  Time* clock_ = nullptr;
  std::uint32_t block_ = 0;
  std::uint32_t threads_ = 0;
  Time barrier_time_ = 0;
  /// The barrier that `shared_.known` already covers.
  Time known_barrier_ = 0;
  ThreadClocks shared_;
  bool block_has_fenced_ = false;
  std::vector<Warp> warps_;
};

}  // namespace warpcheck::sim
