#include "engine/shrink.hpp"

#include <utility>
#include "operands/placement.hpp"
#include "operands/reductions.hpp"

namespace warpcheck {
namespace {

/// The positions of some calls of a case, ascending.
using Group = std::vector<std::size_t>;

/// What was invalid in the old problem may be valid in the new, so that is spoiled in the like way.
bool give_problem(Call& call, const Problem& problem) {
  if (call.invalid_argument && call.invalid_argument->value) {
    const std::vector<InvalidArgument> old_ways = invalid_arguments_of(call.problem);
    const std::vector<InvalidArgument> new_ways = invalid_arguments_of(problem);
    const auto way = std::ranges::find(old_ways, *call.invalid_argument) - old_ways.begin();
    if (way == std::ssize(old_ways) || way >= std::ssize(new_ways)) return false;
    if (new_ways[way].argument != call.invalid_argument->argument) return false;
    call.invalid_argument = new_ways[way];
  }
  call.problem = problem;
  return true;
}

class Shrinker {
 public:
  Shrinker(Case failing, const std::function<Attempt(const Case&)>& attempt)
      : best_(std::move(failing)), attempt_(attempt) {}

  Case run() {
    for (const int64_t most_pieces : {4, 64, 4096}) {
      int64_t before = 0;
      do {
        before = gains_;
        drop_calls(most_pieces);
        for (const Group& group : groups()) simplify_simulation(group);
        for (const Group& group : groups()) simplify_placement(group);
        for (const Group& group : groups()) reduce_problems(group, most_pieces);
      } while (gains_ > before && !spent_);
    }
    return best_;
  }

 private:
  bool keep(const std::optional<Case>& candidate) {
    if (!candidate || spent_) return false;
    const Attempt attempt = attempt_(*candidate);
    spent_ = attempt == Attempt::out_of_budget;
    if (attempt != Attempt::still_fails) return false;
    best_ = *candidate;
    ++gains_;
    return true;
  }

  /// Tries ever smaller pieces of an axis, from its end, whose length may fall as it goes.
  template <class Length, class Without>
  void cut(Length length, Without without, int64_t most_pieces) {
    for (int64_t piece = length(); piece > 0 && !spent_; piece = piece == 1 ? 0 : (piece + 1) / 2) {
      if (piece * most_pieces < length()) return;
      for (int64_t last = length(); last > 0 && !spent_; last = std::min(last - piece, length())) {
        keep(without(std::max<int64_t>(last - piece, 0), last));
      }
    }
  }

  void drop_calls(int64_t most_pieces) {
    const auto without = [&](int64_t first, int64_t last) {
      Case fewer = best_;
      fewer.erase(fewer.begin() + first, fewer.begin() + last);
      fewer.front().step = Step::fresh;
      fewer.front().moved.clear();
      fewer.front().no_wait = false;
      return fewer;
    };
    cut([&] { return std::ssize(best_) - 1; }, without, most_pieces);
  }

  /// Calls that share buffers must shrink in step, and objects that share state may have to; after
  /// that, each call is tried by itself.
  std::vector<Group> groups() const {
    std::vector<Group> between_fresh;
    std::vector<Group> by_buffers;
    const auto earlier = predecessors(best_);
    for (std::size_t i = 0; i < best_.size(); ++i) {
      if (i == 0 || best_[i].step == Step::fresh) between_fresh.emplace_back();
      between_fresh.back().push_back(i);
      const auto continued = std::ranges::find_if(
          by_buffers, [&](const Group& group) { return group.back() == earlier[i]; });
      (continued == by_buffers.end() ? by_buffers.emplace_back() : *continued).push_back(i);
    }
    std::vector<Group> all;
    const auto add = [&](const Group& group) {
      if (group.size() > 1 && std::ranges::count(all, group) == 0) all.push_back(group);
    };
    std::ranges::for_each(between_fresh, add);
    std::ranges::for_each(by_buffers, add);
    for (std::size_t i = best_.size(); i-- > 0;) all.push_back({i});
    return all;
  }

  /// Empty if `change` reports no change for any call of the group.
  template <class Change>
  std::optional<Case> changed(const Group& group, Change change) const {
    Case candidate = best_;
    bool any = false;
    for (const std::size_t i : group) any = change(candidate[i]) || any;
    return any ? std::optional(std::move(candidate)) : std::nullopt;
  }

  /// What is left of these is what the failure needs, and the report says so.
  void simplify_simulation(const Group& group) {
    keep(changed(group, [](Call& call) {
      return std::exchange(call.multiprocessors, small_card) != small_card;
    }));
    keep(changed(group,
                 [](Call& call) { return std::exchange(call.schedule, {}).takes_liberties(); }));
    for (const Liberty& liberty : liberties) {
      keep(changed(group,
                   [&](Call& call) { return std::exchange(call.schedule.*liberty.taken, false); }));
    }
  }

  void simplify_placement(const Group& group) {
    const Call last = best_[group.back()];
    for (const auto flag :
         {&Call::busy_stream, &Call::null_when_empty, &Call::no_wait, &Call::no_apply}) {
      keep(changed(group, [&](Call& call) { return std::exchange(call.*flag, false); }));
    }
    keep(changed(group, [](Call& call) { return !std::exchange(call.moved, {}).empty(); }));
    keep(changed(group, [](Call& call) {
      const bool beside = call.step == Step::beside;
      if (beside) call.step = Step::fresh;
      return beside;
    }));
    for (const auto& named : last.memory) {
      keep(changed(group, [&](Call& call) { return call.memory.erase(named.first) > 0; }));
    }
    for (const auto& named : last.offsets) {
      if (keep(changed(group, [&](Call& call) { return call.offsets.erase(named.first) > 0; })))
        continue;
      keep(changed(group,
                   [&](Call& call) { return std::exchange(call.offsets[named.first], 1) > 1; }));
    }
  }

  void reduce_problems(const Group& group, int64_t most_pieces) {
    for (const Reduction& reduction : best_[0].problem.operation().reductions) {
      const auto without = [&](int64_t first, int64_t last) {
        return changed(group, [&](Call& call) {
          const std::optional<Problem> simpler = reduced(call.problem, reduction, first, last);
          return simpler && give_problem(call, *simpler);
        });
      };
      cut([&] { return reduction.length(best_[group.back()].problem); }, without, most_pieces);
    }
  }

  Case best_;
  const std::function<Attempt(const Case&)>& attempt_;
  int64_t gains_ = 0;
  bool spent_ = false;
};

}  // namespace

Case shrink(Case failing, const std::function<Attempt(const Case&)>& attempt) {
  return Shrinker(std::move(failing), attempt).run();
}

}  // namespace warpcheck
