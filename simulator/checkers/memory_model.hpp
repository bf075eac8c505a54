// PTX's memory model: which events of a launch happen before which.
#pragma once

#include "checkers/block_order.hpp"
#include "checkers/per_word.hpp"

namespace warpcheck::sim {

class MemoryModel {
 public:
  /// Models that share a clock can compare their times.
  explicit MemoryModel(Time& clock) : clock_(clock) {}

  void on(const BlockStart& start);
  void on(const BarrierArrival& arrival);
  void on(const BarrierRelease& release);
  void on(const WarpExchange& exchange);
  void on(const Fence& fence);
  /// A strong access is judged between these two: it learns what its word has been told, and then
  /// tells it what its thread has released.
  void before(const Access& access);
  void after(const Access& access);

  /// Whether a write passes anything on, so that the next lane's update may learn of it.
  bool publishes(const Access& access) const;
  /// What an acquiring read of the word would learn. The access has just released there.
  const VectorClock& released_at(const Access& access, Address word);
  bool has_published() const { return has_published_; }
  const BlockOrder& block(unsigned seat) const { return seats_[seat].order; }

 private:
  struct Seat {
    BlockOrder order;
    /// What the warps that have come to each barrier knew.
    std::array<VectorClock, 16> arrivals;
  };

  Time& clock_;
  std::vector<Seat> seats_;
  PerWord<ReleaseClock> released_;
  bool has_published_ = false;
};

}  // namespace warpcheck::sim
