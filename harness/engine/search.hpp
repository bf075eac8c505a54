// Runs a plan on several workers.
#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "engine/plan.hpp"

namespace warpcheck {

/// A failure as it was first seen.
struct FoundFailure {
  /// Positions in the plan: of the case, and of those that passed before it in the same worker.
  std::size_t position;
  std::vector<std::size_t> history;
  Trial trial;
};

struct SearchResult {
  int64_t cases = 0;
  Unjudged unjudged;
  std::vector<Sample> samples;
  PassMaps maps;
  /// Of the samples alone.
  PassMaps sample_maps;
  /// A hang, or failures that cost too many workers, ended it before the end of the map.
  bool cut_short = false;
  /// Failures have cost so many workers that the rest are kept for the map.
  bool short_of_workers = false;
  /// Cases that the shard has, and that did not run because of failures.
  int64_t skipped = 0;
  /// Kept for a plan of one case.
  std::optional<Trial> last_passed;
  std::string blocked;
  /// Why the first case that the contract does not cover, or that was not judged, was left out.
  std::string left_out;
  std::set<std::string> warnings;
  /// The cases that were running when an interrupt came.
  std::vector<std::size_t> interrupted;
  ShardProgress progress;
};

int worker_count(const Target& target);

/// Says whether to go on.
using FailureHandler = std::function<bool(const FoundFailure&)>;

/// Runs every case of the shard or, once the handler has had enough, those of the map alone. It
/// gets the failures on this thread, in the plan's order, while the workers rest. So, unless the
/// subject is erratic, they do not depend on the number of workers.
SearchResult search(const Target& target, const Plan& plan, const FailureHandler& handle);

}  // namespace warpcheck
