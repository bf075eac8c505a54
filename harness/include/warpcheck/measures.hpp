// The parts of a report that say how much was checked.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace warpcheck {

/// One of `count` parts of a run, from 1.
struct Shard {
  int index = 1;
  int count = 1;

  /// Whether the item at this position of a list that all shards share is this one's.
  bool holds(std::uint64_t position) const {
    return static_cast<int>(position % count) == index - 1;
  }
};

/// What `merge` needs to list failures in the order of one run.
struct ShardProgress {
  std::optional<std::int64_t> first_failure;
};

/// What was too ill-conditioned, or too near overflow, for any bound to tell right from wrong.
struct Unjudged {
  /// Those of which nothing was judged. They are not among a result's cases.
  std::int64_t cases = 0;
  /// Of the other cases.
  std::int64_t systems = 0;

  Unjudged& operator+=(const Unjudged& other) {
    cases += other.cases;
    systems += other.systems;
    return *this;
  }
};

/// A change to a kernel that no case noticed.
struct Survivor {
  std::string kernel;
  std::string file;
  int line = 0;
  /// What was done, and to which instruction.
  std::string change;
  /// False if no case executes that instruction.
  bool reached = false;
};

struct MutationScore {
  std::int64_t mutants = 0;
  std::int64_t killed = 0;
  std::vector<Survivor> survivors;
};

/// Of device code. A line counts once, and a branch once for each copy that the compiler made.
struct CoverageSummary {
  std::int64_t lines = 0;
  std::int64_t lines_covered = 0;
  std::int64_t branches = 0;
  std::int64_t branches_covered = 0;
  std::vector<std::string> never_launched;
};

}  // namespace warpcheck
