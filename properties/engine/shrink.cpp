#include "engine/shrink.hpp"

#include <utility>

namespace warpcheck {
namespace {

/// The calls [first, last) of a case.
struct Group {
  std::size_t first;
  std::size_t last;
};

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
        for (const Group group : groups()) simplify_placement(group);
        for (const Group group : groups()) reduce_problems(group, most_pieces);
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
      return fewer;
    };
    cut([&] { return std::ssize(best_) - 1; }, without, most_pieces);
  }

  /// Calls that share buffers must shrink in step; after that, each is tried by itself.
  std::vector<Group> groups() const {
    std::vector<Group> linked;
    std::vector<Group> single;
    for (std::size_t i = 0; i < best_.size(); ++i) {
      if (i == 0 || best_[i].step == Step::fresh) linked.push_back({i, i});
      ++linked.back().last;
      single.push_back({i, i + 1});
    }
    std::erase_if(linked, [](Group group) { return group.last - group.first == 1; });
    linked.insert(linked.end(), single.rbegin(), single.rend());
    return linked;
  }

  /// Empty if `change` reports no change for any call of the group.
  template <class Change>
  std::optional<Case> changed(Group group, Change change) const {
    Case candidate = best_;
    bool any = false;
    for (std::size_t i = group.first; i < group.last; ++i) any = change(candidate[i]) || any;
    return any ? std::optional(std::move(candidate)) : std::nullopt;
  }

  void simplify_placement(Group group) {
    const Call last = best_[group.last - 1];
    keep(changed(group, [](Call& call) { return std::exchange(call.busy_stream, false); }));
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

  void reduce_problems(Group group, int64_t most_pieces) {
    // In a smaller problem, the argument that was made invalid might be valid.
    for (std::size_t i = group.first; i < group.last; ++i) {
      if (best_[i].tampering) return;
    }
    const auto axes = [&] { return best_[group.last - 1].problem->axes(); };
    for (int axis = 0; axis < std::ssize(axes()); ++axis) {
      const auto without = [&](int64_t first, int64_t last) {
        return changed(group, [&](Call& call) {
          if (last > call.problem->axes()[axis]) return false;
          ProblemPtr reduced = call.problem->reduced(axis, first, last);
          if (reduced) call.problem = reduced;
          return reduced != nullptr;
        });
      };
      cut([&] { return axes()[axis]; }, without, most_pieces);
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
