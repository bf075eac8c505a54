#include "engine/search.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <future>
#include <map>
#include <mutex>

#include "process/interrupt.hpp"
#include "process/log.hpp"

namespace warpcheck {
namespace {

constexpr std::size_t most_failures = 3;
constexpr std::size_t most_warnings = 5;

void enter(const Extents& extents, const Tally& tally, PassMaps& maps) {
  if (extents.n_var > 0) maps.shapes[{extents.n_var, extents.n_eqn}] += tally;
  maps.size_name = extents.size_name;
  maps.sizes[extents.size] += tally;
}

class Search {
 public:
  Search(const Target& target, const Plan& plan)
      : target_(target),
        plan_(plan),
        first_failure_(plan.size()),
        spare_workers_(target.device == Device::gpu ? 8 : 200),
        outcomes_(plan.size()),
        extents_(plan.size()) {}

  SearchResult run() {
    std::vector<std::future<void>> threads(
        std::min<std::size_t>(worker_count(target_), plan_.size()));
    for (auto& thread : threads) thread = std::async(std::launch::async, [this] { run_thread(); });
    Progress progress(target_.options, target_.subject.name);
    for (auto& thread : threads) {
      while (thread.wait_for(Progress::tick) == std::future_status::timeout) progress.show(state());
      thread.get();
    }
    return summarize();
  }

 private:
  std::string state() {
    const std::scoped_lock lock(mutex_);
    return fmt::format("case {} of {}", next_, plan_.size());
  }

  bool wanted(std::size_t position) const {
    if (!target_.options.shard.holds(position)) return false;
    return position <= first_failure_ || plan_[position].recipe.use == Recipe::Use::map;
  }

  std::optional<std::size_t> take() {
    const std::scoped_lock lock(mutex_);
    while (next_ < plan_.size() && !wanted(next_)) ++next_;
    if (next_ == plan_.size() || !result_.blocked.empty()) return std::nullopt;
    if (spare_workers_ > 0) return next_++;
    result_.map_cut_short = true;
    return std::nullopt;
  }

  void run_thread() {
    Runner runner(target_);
    std::vector<std::size_t> history;
    while (const std::optional<std::size_t> position = take()) {
      try {
        const Case calls = plan_[*position].make();
        extents_[*position] = calls.back().problem->extents();
        Trial trial = runner.run(calls);
        const bool passed = trial.state == Trial::State::passed;
        const bool new_worker = trial.cost_a_worker;
        record(*position, history, std::move(trial));
        if (passed) history.push_back(*position);
        if (new_worker) history.clear();
      } catch (const Interrupted&) {
        const std::scoped_lock lock(mutex_);
        result_.interrupted.push_back(*position);
        return;
      }
    }
  }

  void record(std::size_t position, const std::vector<std::size_t>& history, Trial trial) {
    const std::scoped_lock lock(mutex_);
    outcomes_[position] = trial.state;
    for (const Warning& warning : trial.warnings) {
      if (warned_.size() < most_warnings && warned_.insert(warning.topic).second) {
        result_.warnings.insert(warning.message);
      }
    }
    if (trial.state == Trial::State::blocked) result_.blocked = trial.reason;
    if (trial.state == Trial::State::outside_contract && result_.left_out.empty()) {
      result_.left_out = trial.reason;
    }
    if (trial.state == Trial::State::passed && plan_.size() == 1) result_.last_passed = trial;
    if (!trial.failed()) return;

    const std::set<Kind> kinds = trial.kinds();
    if (trial.cost_a_worker) --spare_workers_;
    if (kinds.contains(Kind::hang)) spare_workers_ = 0;
    first_failure_ = std::min(first_failure_, position);
    const bool nothing_new = std::ranges::any_of(failures_, [&](const auto& earlier) {
      return earlier.first < position && wanted(earlier.first) &&
             std::ranges::includes(earlier.second.trial.kinds(), kinds);
    });
    if (!nothing_new)
      failures_.emplace(position, FoundFailure{position, history, std::move(trial)});
  }

  SearchResult summarize() {
    for (std::size_t position = 0; position < plan_.size(); ++position) {
      const bool failed = outcomes_[position] == Trial::State::failed;
      if (!wanted(position) || (!failed && outcomes_[position] != Trial::State::passed)) continue;
      ++result_.cases;
      const Tally tally{failed ? 0 : 1, failed ? 1 : 0};
      enter(extents_[position], tally, result_.maps);
      const Recipe& recipe = plan_[position].recipe;
      if (recipe.use == Recipe::Use::map) {
        result_.samples.push_back({recipe, failed});
        enter(extents_[position], tally, result_.sample_maps);
      } else {
        result_.progress.positions.push_back(position);
      }
    }
    if (first_failure_ < plan_.size()) result_.progress.first_failure = first_failure_;
    std::set<Kind> shown;
    for (auto& [position, found] : failures_) {
      if (!wanted(position) || result_.failures.size() == most_failures) continue;
      const std::size_t before = shown.size();
      shown.merge(found.trial.kinds());
      if (shown.size() > before) result_.failures.push_back(std::move(found));
    }
    return std::move(result_);
  }

  const Target& target_;
  const Plan& plan_;
  std::mutex mutex_;
  std::size_t next_ = 0;
  std::size_t first_failure_;
  int spare_workers_;
  std::vector<std::optional<Trial::State>> outcomes_;
  std::vector<Extents> extents_;
  std::map<std::size_t, FoundFailure> failures_;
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

SearchResult search(const Target& target, const Plan& plan) { return Search(target, plan).run(); }

}  // namespace warpcheck
