// The fuzzing of one subject on one device.
#pragma once

#include <chrono>
#include <mutex>

#include <warpcheck/fuzz.hpp>

#include "fuzzing/corpus.hpp"
#include "fuzzing/distinct_failures.hpp"

namespace warpcheck {

class Campaign {
 public:
  using Clock = std::chrono::steady_clock;

  /// Without `code` there are no probes, and only failures join the corpus. What is found goes to
  /// `result` at once.
  Campaign(const Target& target, const FuzzOptions& fuzzing, const DeviceCode* code,
           bool name_subject, Result& result);

  /// Runs every case of the corpus and, if asked to, removes those that add nothing.
  void replay_corpus();
  void search_until(Clock::time_point deadline);

  /// Of all cases so far; empty without probes.
  const Counts& counts() const { return counts_; }
  /// "4120 cases a second, 97 of 102 lines, 61 cases in the corpus".
  std::string describe() const;

 private:
  /// A worker, and the last cases that passed in it.
  struct WorkerState {
    Runner runner;
    Random random;
    std::deque<Case> history;
  };

  struct Candidate {
    Input input;
    std::optional<std::uint64_t> parent;
  };

  struct Outcome {
    bool passed = false;
    /// In the pool.
    std::optional<std::uint64_t> serial;
  };

  WorkerState make_worker();
  std::optional<Candidate> next_case(Random& random);
  Outcome run(WorkerState& worker, Candidate candidate);
  void compare_with_repeat(WorkerState& worker, const Case& calls, Trial& trial);
  void report(const WorkerState& worker, const Case& calls, Trial trial);
  void warn(const std::string& warning);
  bool is_over() const;
  void save_corpus();
  std::string state(Clock::time_point deadline) const;

  const Target& plain_;
  const FuzzOptions& fuzzing_;
  const DeviceCode* code_;
  bool name_subject_;
  Instruments probes_;
  Target target_;
  Variation variation_;
  Corpus corpus_;
  Plan sweep_;
  /// False while the corpus is replayed.
  bool searching_ = false;
  Clock::time_point start_ = Clock::now();

  /// Guards all that follows.
  mutable std::mutex mutex_;
  Result& result_;
  std::optional<Pool> pool_;
  DistinctFailures failures_;
  Counts counts_;
  /// The cases of the corpus, when there is no pool to hold them.
  std::vector<std::shared_ptr<const Input>> replayed_;
  std::size_t swept_ = 0;
  std::uint64_t workers_made_ = 0;
  bool hung_ = false;

  /// By serial: the file that this run wrote for an entry, or none if it was there already. Only
  /// the thread that starts the threads uses it while they search.
  std::map<std::uint64_t, std::optional<std::filesystem::path>> saved_;
};

}  // namespace warpcheck
