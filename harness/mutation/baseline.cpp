#include "mutation/baseline.hpp"

#include <fmt/core.h>

#include <bit>
#include <mutex>
#include <unordered_set>

#include "engine/parallel.hpp"
#include "process/log.hpp"

namespace warpcheck {
namespace {

/// Large values are told apart by their order of magnitude, and by whether they are odd.
std::vector<std::uint64_t> traits_of(const Recipe& recipe) {
  std::vector<std::uint64_t> traits;
  if (recipe.use == Recipe::Use::giant) return traits;
  for (const auto& [dimension, value] : recipe.values) {
    if (dimension == "seed") continue;
    const auto size = static_cast<std::uint64_t>(value);
    const std::uint64_t grade = value <= 32 ? size : 32 + 2 * std::bit_width(size) + size % 2;
    traits.push_back(std::hash<std::string>()(dimension) + grade);
  }
  return traits;
}

}  // namespace

Baseline::Baseline(const Target& target, Plan plan, const DeviceCode& code)
    : plan_(std::move(plan)), runs_(plan_.size()), counts_(code.no_counts()) {
  const Instruments probes{{{protocol::variable::probes, "counts"}}};
  Target probed = target;
  probed.instruments = &probes;
  std::mutex mutex;
  Progress progress(target.options, target.subject.name);
  const auto run_case = [&](Runner& runner, std::size_t position) {
    const Trial trial = runner.run(plan_[position].make());
    const Trace trace = code.trace(trial);
    Run& run = runs_[position] = {trial.ran(), trace.instructions};
    run.traits = traits_of(plan_[position].recipe);
    for (const Trace::Hit& hit : trace.hits) run.reached.push_back(hit.counter);
    std::ranges::sort(run.reached);
    run.reached.erase(std::ranges::unique(run.reached).begin(), run.reached.end());

    const std::scoped_lock lock(mutex);
    if (position % 16 == 0) progress.show(fmt::format("case {} of {}", position + 1, plan_.size()));
    trace.add_to(counts_);
    passed_ = passed_ && !trial.failed() && trial.state != Trial::State::blocked;
    return passed_;
  };
  for_each_in_parallel(probed, plan_.size(), [&] { return Runner(probed); }, run_case);
  passed_ = passed_ && cases_in({}) > 0;
}

int64_t Baseline::cases_in(Shard shard) const {
  int64_t cases = 0;
  for (std::size_t i = 0; i < runs_.size(); ++i) cases += runs_[i].ran && shard.holds(i) ? 1 : 0;
  return cases;
}

std::vector<std::size_t> Baseline::cases_reaching(const DeviceCode::Function& function,
                                                  Counter counter, bool all) const {
  constexpr std::size_t always_taken = 4;
  std::vector<std::size_t> chosen;
  std::vector<std::size_t> others;
  std::vector<bool> covered(function.counters);
  std::unordered_set<std::uint64_t> traits;
  for (std::size_t position = 0; position < runs_.size(); ++position) {
    const Run& run = runs_[position];
    if (!std::ranges::binary_search(run.reached, counter)) continue;
    bool is_new = chosen.size() < always_taken;
    for (auto each = std::ranges::lower_bound(run.reached, function.first);
         each != run.reached.end() && *each < function.first + function.counters; ++each) {
      is_new = is_new || !covered[*each - function.first];
      covered[*each - function.first] = true;
    }
    for (const std::uint64_t trait : run.traits) is_new = traits.insert(trait).second || is_new;
    (is_new ? chosen : others).push_back(position);
  }
  if (all) chosen.insert(chosen.end(), others.begin(), others.end());
  return chosen;
}

}  // namespace warpcheck
