// Runs a plan on several workers.
#pragma once

#include <cstddef>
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
  /// The first failure, then the first that shows a kind not yet shown, and so on.
  std::vector<FoundFailure> failures;
  std::vector<Sample> samples;
  PassMaps maps;
  /// Of the samples alone.
  PassMaps sample_maps;
  /// Failures cost too many workers to finish the map.
  bool map_cut_short = false;
  /// Kept for a plan of one case.
  std::optional<Trial> last_passed;
  std::string blocked;
  /// Why the first case that the contract does not cover was left out.
  std::string left_out;
  std::set<std::string> warnings;
  /// The cases that were running when an interrupt came.
  std::vector<std::size_t> interrupted;
  ShardProgress progress;
};

int worker_count(const Target& target);

/// Up to the first failure every case of the shard runs; after it, those of the map alone. So,
/// unless the subject is erratic, the failures do not depend on the number of workers.
SearchResult search(const Target& target, const Plan& plan);

}  // namespace warpcheck
