#include "engine/investigate.hpp"

#include <fmt/core.h>

#include "engine/shrink.hpp"
#include "operands/placement.hpp"
#include "process/log.hpp"

namespace warpcheck {
namespace {

constexpr int confirmations = 3;

/// Shrinking is paid for in units of one small case, so that it ends alike on every machine.
class Budget {
 public:
  Budget(Device device, const Case& start)
      : worker_(device == Device::gpu ? 150 : 10),
        left_(std::clamp<int64_t>(80 * size_of(start), 6'000, 60'000 + 8 * size_of(start))) {}

  bool spent() const { return left_ <= 0; }
  int64_t percent_spent() const { return 100 * (whole_ - left_) / whole_; }

  void pay(const Case& calls, const Trial& trial, bool fresh_worker) {
    left_ -= size_of(calls);
    if (fresh_worker || trial.cost_a_worker) left_ -= worker_;
    // A hang runs until its limit.
    if (trial.kinds().contains(Kind::hang)) left_ -= std::max<int64_t>(2'000, 10 * size_of(calls));
  }

 private:
  static int64_t size_of(const Case& calls) { return std::ssize(calls) + work(calls) / 500; }

  int64_t worker_;
  int64_t left_;
  int64_t whole_ = left_;
};

/// A subject that returns at once from an empty problem has not been shown to lack a check.
bool spoils_empty_problem(const Call& call, const Contract& contract) {
  return call.invalid_argument && !empty_arrays(call.problem, contract).empty();
}

int64_t block_area(const Case& calls) {
  const Extents extents = calls.back().problem.extents();
  return extents.n_var * extents.n_eqn;
}

class Investigation {
 public:
  Investigation(const Target& target, Counterexample& counterexample, const Acceptance& accepts)
      : target_(target),
        accepts_(accepts),
        progress_(target.options, target.subject.name),
        runner_(target),
        counterexample_(counterexample),
        kinds_(counterexample.trial.kinds()) {}

  /// In a fresh worker. What stray memory holds may differ there, so one kind in common will do.
  bool confirm(const Case& calls) {
    Trial trial = runner_.run_fresh(calls);
    const auto was_shown = [&](Kind kind) { return kinds_.contains(kind); };
    if (std::ranges::none_of(trial.kinds(), was_shown)) return false;
    kinds_ = trial.kinds();
    adopt(calls, std::move(trial));
    return true;
  }

  /// Tries the calls that came before it in its worker: the first, then more and more of the last.
  bool confirm_after(const Plan& plan, std::span<const std::size_t> history) {
    const auto after = [&](std::span<const std::size_t> earlier) {
      Case calls;
      for (const std::size_t position : earlier) {
        std::ranges::move(plan[position].make(), std::back_inserter(calls));
      }
      std::ranges::copy(counterexample_.calls, std::back_inserter(calls));
      return calls;
    };
    if (history.size() > 1 && confirm(after(history.first(1)))) return true;
    for (std::size_t count = 1; count < 4 * history.size(); count *= 4) {
      if (confirm(after(history.last(std::min(count, history.size()))))) return true;
    }
    return false;
  }

  /// Tries its own recipe, and the cases of the map that have yet to run, from the smallest blocks
  /// up.
  void find_smallest_blocks(const Plan& plan, std::size_t position) {
    const Call failing = counterexample_.calls.back();
    const int64_t area = block_area(counterexample_.calls);
    if (area <= 1 || failing.problem.huge() || plan[position].recipe.values.empty()) return;
    std::multimap<int64_t, Case> candidates;
    const auto offer = [&](Case calls) {
      if (block_area(calls) < area) candidates.emplace(block_area(calls), std::move(calls));
    };
    for (const PlannedCase& planned : plan) {
      const bool has_run = &planned <= &plan[position] && target_.options.shard.count == 1;
      if (planned.recipe.use == Recipe::Use::map && !has_run) offer(planned.make());
    }
    for (const int64_t side : target_.contract().block_sizes()) {
      if (side * side >= area) break;
      Recipe recipe = plan[position].recipe;
      recipe.values["n_var"] = recipe.values["n_eqn"] = side;
      Case calls = realize(target_, recipe);
      calls.back().invalid_argument = failing.invalid_argument;
      offer(std::move(calls));
    }

    const long double least_error = least_error_to_keep();
    for (const auto& [smaller, calls] : candidates) {
      progress_.show("looking for a failure with smaller blocks");
      if (stands_in(calls, runner_.run(calls), least_error) && confirm(calls)) return;
    }
  }

  void shrink_counterexample(bool fresh_workers) {
    // A huge problem is a small one already, behind filler.
    if (counterexample_.calls.back().problem.huge()) return;
    Budget budget(target_.device, counterexample_.calls);
    const long double least_error = least_error_to_keep();
    shrink(counterexample_.calls, [&](const Case& calls) {
      if (budget.spent()) return Attempt::out_of_budget;
      if (spoils_empty_problem(calls.back(), target_.contract())) return Attempt::lost;
      Trial trial = fresh_workers ? runner_.run_fresh(calls) : runner_.run(calls);
      budget.pay(calls, trial, fresh_workers && trial.ran());
      show_progress(budget);
      if (!stands_in(calls, trial, least_error)) return Attempt::lost;
      adopt(calls, std::move(trial));
      return Attempt::still_fails;
    });
  }

 private:
  /// A gross error must not shrink into what looks like rounding.
  long double least_error_to_keep() const {
    return std::min(counterexample_.trial.error_over_bound / 2, 1'000.0L);
  }

  bool stands_in(const Case& calls, const Trial& trial, long double least_error) const {
    return std::ranges::includes(trial.kinds(), kinds_) && trial.error_over_bound >= least_error &&
           (!accepts_ || accepts_(calls, trial));
  }

  void show_progress(const Budget& budget) {
    const Extents extents = counterexample_.calls.back().problem.extents();
    progress_.show(fmt::format("shrinking, now {} = {}; {}% of the budget is spent",
                               extents.size_name, extents.size,
                               std::min<int64_t>(budget.percent_spent(), 100)));
  }

  void adopt(const Case& calls, Trial trial) {
    counterexample_.calls.assign(calls.begin(),
                                 calls.begin() + static_cast<std::ptrdiff_t>(trial.calls_made));
    counterexample_.trial = std::move(trial);
  }

  const Target& target_;
  const Acceptance& accepts_;
  Progress progress_;
  Runner runner_;
  Counterexample& counterexample_;
  std::set<Kind> kinds_;
};

}  // namespace

Counterexample counterexample_of(const Plan& plan, const FoundFailure& found) {
  Counterexample counterexample{plan[found.position].make(), found.trial};
  counterexample.calls.resize(found.trial.calls_made);
  return counterexample;
}

void investigate(const Target& target, const Plan& plan, const FoundFailure& found,
                 Counterexample& counterexample, const Acceptance& accepts) {
  Investigation investigation(target, counterexample, accepts);
  const auto confirm = [&] { return investigation.confirm(Case(counterexample.calls)); };
  if (!confirm() && !investigation.confirm_after(plan, found.history)) {
    counterexample.intermittent = true;
    return;
  }

  investigation.find_smallest_blocks(plan, found.position);

  // Shrinking in one worker is quick, but a subject that keeps state can mislead it.
  const Counterexample confirmed = counterexample;
  if (counterexample.calls.size() == 1) {
    investigation.shrink_counterexample(false);
    if (confirm()) return;
    counterexample = confirmed;
  }
  investigation.shrink_counterexample(true);
  for (int i = 0; i < confirmations && !counterexample.intermittent; ++i) {
    counterexample.intermittent = !confirm();
  }
}

}  // namespace warpcheck
