// What the cases of a check do to a subject as it is written.
#pragma once

#include "coverage/device_code.hpp"
#include "engine/plan.hpp"

namespace warpcheck {

class Baseline {
 public:
  /// Runs the plan with probes, up to its first failure.
  Baseline(const Target& target, Plan plan, const DeviceCode& code);

  /// No case failed, none was blocked, and some ran.
  bool passed() const { return passed_; }
  const Plan& plan() const { return plan_; }
  const Counts& counts() const { return counts_; }
  int64_t cases_in(Shard shard) const;
  /// The warp instructions that a case took.
  std::uint64_t instructions(std::size_t position) const { return runs_[position].instructions; }

  /// The positions of cases that reach a counter of the function. First, from small to large, come
  /// a few that between them reach all that any does in that function, with every value of every
  /// dimension. If `all`, the others follow.
  std::vector<std::size_t> cases_reaching(const DeviceCode::Function& function, Counter counter,
                                          bool all) const;

 private:
  struct Run {
    bool ran = false;
    std::uint64_t instructions = 0;
    /// Ascending.
    std::vector<Counter> reached;
    /// One number for each value of its recipe.
    std::vector<std::uint64_t> traits;
  };

  Plan plan_;
  std::vector<Run> runs_;
  Counts counts_;
  bool passed_ = true;
};

}  // namespace warpcheck
