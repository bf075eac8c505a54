// The checkers of one launch, which observe its events.
#pragma once

#include <optional>

#include "checkers/memory_model.hpp"
#include "checkers/shadow_memory.hpp"
#include "checkers/strong_races.hpp"

namespace warpcheck::sim {

class Checkers {
 public:
  explicit Checkers(const KernelTraits& kernel);
  Checkers(const Checkers&) = delete;
  Checkers& operator=(const Checkers&) = delete;
  ~Checkers() { VectorClock::forget_joins(); }

  /// An event that only gives order.
  template <class Event>
  void on(const Event& event) {
    model_.on(event);
    if (strong_races_) strong_races_->on(event);
  }
  void on(const Access& access);
  /// These two return false if the checkers need the whole `Access`.
  [[nodiscard]] bool on_read(const PlainAccess& read) {
    return read.shadow->list_read(read, model_.block(read.by.seat));
  }
  [[nodiscard]] bool on_write(const PlainAccess& write);
  void on(const BlockExit& exit);
  void on(const LaunchExit& exit);

  const MemoryModel& model() const { return model_; }

  /// What has been found, for the interpreter to take and put into words.
  std::vector<Conflict> conflicts;

 private:
  void check(const Access& access);

  KernelTraits kernel_;
  Time clock_ = 0;
  MemoryModel model_{clock_};
  std::optional<StrongRaces> strong_races_;
};

}  // namespace warpcheck::sim
