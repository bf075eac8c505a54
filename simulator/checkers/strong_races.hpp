// Races between volatile, relaxed and atomic accesses. PTX allows these any order, so they are no
// data races; but five patterns of them are faults all the same.
//
//   Hand-off     A word is written, a flag is set, and a thread that has seen the flag uses the
//                word, with no fence that would keep the first two in order.
//   Late write   A word is written once, no flag follows that write, and it is read by a thread
//                that went by a flag of the writer or of the writer's block.
//   No wait      A word is written once and handed over by a flag that others poll, and it is read
//                by a thread that has not looked at that flag.
//   Lost update  A thread loads a word and stores what it made of that, and another thread's update
//                is not ordered with the two.
//   Lockstep     Threads pass values through an array in shared memory with no barrier between.
//
// The first three compare the launch's order with the one that its author intended: that in which
// every flag's write releases and every tested read acquires.
#pragma once

#include <memory>
#include <optional>
#include <set>

#include "checkers/memory_model.hpp"

namespace warpcheck::sim {

class StrongRaces {
 public:
  static bool can_occur_in(const KernelTraits& kernel);

  StrongRaces(const KernelTraits& kernel, const MemoryModel& actual, Time& clock);

  template <class Event>
  void on(const Event& event) {
    if (intended_) intended_->on(event);
  }
  void on(const Fence& /*fence*/) {}
  void on(const BlockStart& start);
  /// A strong one, which the actual model has been told of with `before`.
  void on(const Access& access, std::vector<Conflict>& conflicts);
  void on(const BlockExit& exit, std::vector<Conflict>& conflicts);
  void on(const LaunchExit& exit, std::vector<Conflict>& conflicts);

 private:
  /// All that the writes of one word have released, in the intended order. It grows.
  using Released = std::shared_ptr<VectorClock>;

  /// What a thread went by when it read a word.
  struct Reader {
    VectorClock told;
    /// Of the flag that it had tested last. Null if there was none.
    Released last_flag;
  };

  struct Suspicion {
    /// A late write stands for a missing wait too, until the launch shows which it is.
    Conflict conflict;
    Reader reader;
    /// The array, if it rests on taking an update that added zero for a read.
    std::optional<Address> zero_update_in;
  };

  struct Word {
    ShadowCell write{};
    /// If that was an atomic update, the last one before it by another thread.
    ShadowCell other_update{};
    Action written_by = Action::store;
    /// The write is a store that completes an update, or else an atomic update.
    bool is_updated = false;
    /// The writes, and those of them that have changed it, each counted up to 2.
    std::uint8_t writes = 0;
    std::uint8_t changes = 0;
    bool is_tested = false;
    bool is_flag = false;
    bool tested_since_write = false;
    bool polled_since_write = false;
    /// The last that was no poll.
    ShadowCell read{};
    /// Of that read, while the word has not been written.
    Reader reader;
    Released released;
    /// It counts only if the word does not turn out to be a flag.
    std::unique_ptr<Suspicion> suspicion;
  };

  /// A load that a store of the same thread may make an update of.
  struct OpenUpdate {
    PerLane<Address> addresses{};
    LaneMask lanes = 0;
    /// It only compares, as for a maximum.
    bool ranks = false;
  };
  using OpenUpdates = std::array<OpenUpdate, 4>;

  /// One lane's access to one word.
  struct Touch {
    const Access& access;
    unsigned lane;
    Address address;
    ShadowCell stamp;
    Word& word;
  };

  bool is_ordered(const Touch& touch, const ShadowCell& earlier, bool earlier_reads) const;
  static void suspect(Hazard hazard, const Touch& touch, Conflict::Side earlier, Reader reader);
  Reader reader_of(const Touch& touch);
  Released& last_flag_of(const Touch& touch);
  void check_read(const Touch& touch);
  void check_hand_off(const Touch& touch, const ShadowCell& write);
  void check_write(const Touch& touch, std::vector<Conflict>& conflicts);
  void note_releases(const Access& access);
  void note_signal(const Word& word);
  void open_update(const Access& load);
  std::optional<bool> close_update(const Touch& store);
  bool writes_an_array(const ShadowCell& store) const;
  std::optional<Hazard> hazard_of(const Word& word) const;
  std::optional<Hazard> hazard_of_unflagged_read(const Word& word, const ShadowCell& write) const;
  void conclude(PerWord<Word>::Table& words, std::vector<Conflict>& conflicts) const;

  KernelTraits kernel_;
  const MemoryModel& actual_;
  std::optional<MemoryModel> intended_;
  PerWord<Word> words_;
  /// By seat and warp; the latest first.
  std::vector<std::vector<OpenUpdates>> open_updates_;
  /// By seat and thread.
  std::vector<std::vector<Released>> last_flags_;
  /// All that the launch has released through tested words and counters; and through stores to
  /// polled words.
  VectorClock signalled_;
  VectorClock awaited_;

  /// What the writes of one source line have done.
  struct Line {
    std::optional<Address> shared_address;
    bool writes_an_array = false;
    /// The arrays that they have changed.
    std::set<Address> changed;
  };
  std::unordered_map<std::uint32_t, Line> lines_;
};

}  // namespace warpcheck::sim
