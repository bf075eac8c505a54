#include "engine/search.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <condition_variable>
#include <future>
#include <map>
#include <mutex>

#include "process/interrupt.hpp"
#include "process/log.hpp"

namespace warpcheck {
namespace {

constexpr std::size_t most_warnings = 5;

void enter(const Extents& extents, const Tally& tally, PassMaps& maps) {
  if (extents.n_var > 0) maps.shapes[{extents.n_var, extents.n_eqn}] += tally;
  maps.size_name = extents.size_name;
  maps.sizes[extents.size] += tally;
}

/// What is kept of every case.
struct Outcome {
  Trial::State state;
  Unjudged unjudged;
  Extents extents;
};

class Search {
 public:
  Search(const Target& target, const Plan& plan, const FailureHandler& handle)
      : target_(target),
        plan_(plan),
        handle_(handle),
        last_wanted_(plan.size()),
        workers_for_map_(target.device == Device::gpu ? 8 : 100),
        spare_workers_(2 * workers_for_map_),
        outcomes_(plan.size()) {}

  SearchResult run() {
    std::vector<std::future<void>> threads(
        std::min<std::size_t>(worker_count(target_), plan_.size()));
    threads_left_ = threads.size();
    try {
      for (auto& thread : threads)
        thread = std::async(std::launch::async, [this] { run_thread(); });
      supervise();
    } catch (...) {
      update([&] { abandoned_ = true; });
      throw;
    }
    for (auto& thread : threads) thread.get();
    return summarize();
  }

 private:
  template <class Change>
  void update(Change change) {
    const std::scoped_lock lock(mutex_);
    change();
    changed_.notify_all();
  }

  /// A failure's turn comes when every case before it has ended.
  void supervise() {
    Progress progress(target_.options, target_.subject.name);
    auto next_tick = std::chrono::steady_clock::now() + Progress::tick;
    std::unique_lock lock(mutex_);
    while (threads_left_ > 0 || !failures_.empty()) {
      const auto first = failures_.begin();
      if (first != failures_.end() && (running_.empty() || *running_.begin() > first->first)) {
        hand_over(first->second, lock);
        failures_.erase(first);
        changed_.notify_all();
      } else {
        changed_.wait_until(lock, next_tick);
      }
      if (std::chrono::steady_clock::now() < next_tick) continue;
      progress.show(fmt::format("case {} of {}", next_, plan_.size()));
      next_tick = std::chrono::steady_clock::now() + Progress::tick;
    }
  }

  void hand_over(const FoundFailure& found, std::unique_lock<std::mutex>& lock) {
    if (!wanted(found.position)) return;
    if (!result_.progress.first_failure) result_.progress.first_failure = found.position;
    if (found.position < last_wanted_) {
      lock.unlock();
      const bool goes_on = handle_(found);
      lock.lock();
      if (!goes_on) last_wanted_ = found.position;
    }
    if (found.trial.cost_a_worker) --spare_workers_;
    if (spare_workers_ == workers_for_map_ && found.position < last_wanted_) {
      result_.short_of_workers = true;
      last_wanted_ = found.position;
    }
    // Each further hang would take its whole limit.
    if (spare_workers_ > 0 && !found.trial.kinds().contains(Kind::hang)) return;
    result_.cut_short = true;
    last_wanted_ = found.position;
  }

  bool wanted(std::size_t position) const {
    if (!target_.options.shard.holds(position)) return false;
    return position <= last_wanted_ ||
           (plan_[position].recipe.use == Recipe::Use::map && !result_.cut_short);
  }

  std::optional<std::size_t> take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return failures_.empty() || abandoned_; });
    while (next_ < plan_.size() && !wanted(next_)) ++next_;
    if (next_ == plan_.size() || abandoned_ || !result_.blocked.empty() || interrupt_signal() != 0)
      return std::nullopt;
    running_.insert(next_);
    return next_++;
  }

  void run_thread() {
    std::optional<std::size_t> position;
    const auto leave = [&] {
      if (position) running_.erase(*position);
      --threads_left_;
    };
    try {
      Runner runner(target_);
      std::vector<std::size_t> history;
      while ((position = take())) run_case(runner, *position, history);
    } catch (const Interrupted&) {
      update([&] { result_.interrupted.push_back(*position); });
    } catch (...) {
      update([&] { abandoned_ = true, leave(); });
      throw;
    }
    update(leave);
  }

  void run_case(Runner& runner, std::size_t position, std::vector<std::size_t>& history) {
    const Case calls = plan_[position].make();
    Trial trial = runner.run(calls);
    const bool new_worker = trial.cost_a_worker;
    const bool passed = trial.state == Trial::State::passed;
    const Call& decisive = trial.failed() ? calls[trial.call()] : calls.back();

    const std::scoped_lock lock(mutex_);
    outcomes_[position] = {trial.state, trial.unjudged(), decisive.problem.extents()};
    record(trial);
    if (trial.failed())
      failures_.emplace(position, FoundFailure{position, history, std::move(trial)});
    running_.erase(position);
    if (!failures_.empty()) changed_.notify_all();
    if (passed) history.push_back(position);
    if (new_worker) history.clear();
  }

  void record(const Trial& trial) {
    for (const Warning& warning : trial.warnings) {
      if (warned_.size() < most_warnings && warned_.insert(warning.topic).second) {
        result_.warnings.insert(warning.message);
      }
    }
    if (trial.state == Trial::State::blocked) {
      result_.blocked = trial.reason;
    } else if (!trial.ran() && result_.left_out.empty()) {
      result_.left_out = trial.reason;
    }
    if (trial.state == Trial::State::passed && plan_.size() == 1) result_.last_passed = trial;
  }

  SearchResult summarize() {
    for (std::size_t position = 0; position < plan_.size(); ++position) {
      if (!wanted(position) && target_.options.shard.holds(position)) ++result_.skipped;
      if (!wanted(position) || !outcomes_[position]) continue;
      const auto& [state, unjudged, extents] = *outcomes_[position];
      result_.unjudged += unjudged;
      const bool failed = state == Trial::State::failed;
      if (!failed && state != Trial::State::passed) continue;
      ++result_.cases;
      const Tally tally{failed ? 0 : 1, failed ? 1 : 0};
      enter(extents, tally, result_.maps);
      if (plan_[position].recipe.use != Recipe::Use::map) continue;
      result_.samples.push_back({plan_[position].recipe, failed});
      enter(extents, tally, result_.sample_maps);
    }
    return std::move(result_);
  }

  const Target& target_;
  const Plan& plan_;
  const FailureHandler& handle_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t threads_left_ = 0;
  bool abandoned_ = false;
  /// Positions in the plan.
  std::size_t next_ = 0;
  std::size_t last_wanted_;
  std::set<std::size_t> running_;
  /// Those that wait for their turn.
  std::map<std::size_t, FoundFailure> failures_;
  int workers_for_map_;
  int spare_workers_;
  std::vector<std::optional<Outcome>> outcomes_;
  std::set<std::string> warned_;
  SearchResult result_;
};

}  // namespace

int worker_count(const Target& target) {
  if (target.options.jobs > 0) return target.options.jobs;
  // Processes take turns on a GPU, and each turn costs more than a small case.
  if (target.device == Device::gpu) return 1;
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

SearchResult search(const Target& target, const Plan& plan, const FailureHandler& handle) {
  return Search(target, plan, handle).run();
}

}  // namespace warpcheck
