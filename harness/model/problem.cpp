#include "model/problem.hpp"

#include <fmt/core.h>

#include <cmath>

#include "model/text.hpp"

namespace warpcheck {

Comparison compare(const reference::Solution& solution, const std::vector<double>& output) {
  Comparison comparison;

  for (std::size_t i = 0; i < output.size(); ++i) {
    const long double error = std::abs(output[i] - solution.value[i]);
    if (std::isinf(solution.bound[i]) || error <= solution.bound[i]) continue;
    const long double ratio = std::isnan(error) ? std::numeric_limits<long double>::infinity()
                                                : error / solution.bound[i];
    if (comparison.wrong++ > 0 && ratio <= comparison.ratio) continue;
    comparison.ratio = ratio;
    comparison.worst = i;
  }
  return comparison;
}

std::optional<std::string> Problem::mismatch(const Contract& contract,
                                             const reference::Solution& solution,
                                             const std::string& name,
                                             const std::vector<double>& output) const {
  const auto [i, ratio, wrong] = compare(solution, output);
  if (wrong == 0) return std::nullopt;

  std::string message =
      fmt::format("{}[{}] is {}, not {}: the error is {:.3g} and its bound {:.3g}", name, i,
                  number(output[i], contract.value),
                  number(static_cast<double>(solution.value[i]), contract.value),
                  std::abs(output[i] - solution.value[i]), solution.bound[i]);
  if (wrong > 1) {
    message += fmt::format(" ({} of {} entries are wrong)", wrong, output.size());
  }
  return message;
}

}  // namespace warpcheck
