#include "engine/trial.hpp"

#include <algorithm>
#include <cmath>

namespace warpcheck {

std::vector<std::size_t> Trial::wrong_entries() const {
  const reference::Solution& solution = expectation.solution;
  const std::set<Kind> shown = kinds();
  const bool inexact = shown.contains(Kind::wrong_value) || shown.contains(Kind::misrouted);
  std::vector<std::pair<long double, std::size_t>> by_error;
  for (std::size_t i = 0; output && i < output->size(); ++i) {
    const long double error = std::abs((*output)[i] - solution.value[i]);
    if (std::isfinite(error) ? inexact && error > solution.bound[i]
                             : unwritten[i] || !std::isinf(solution.bound[i]) ||
                                   expectation.output_of(i).operand->has("judged")) {
      by_error.emplace_back(std::isfinite(error) ? -error / solution.bound[i] : -HUGE_VALL, i);
    }
  }
  std::ranges::sort(by_error);
  std::vector<std::size_t> positions(by_error.size());
  std::ranges::transform(by_error, positions.begin(),
                         [](const auto& entry) { return entry.second; });
  return positions;
}

}  // namespace warpcheck
