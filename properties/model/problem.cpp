#include "model/problem.hpp"

#include <fmt/format.h>

#include <cmath>

#include "model/text.hpp"

namespace warpcheck {

std::optional<std::string> Problem::mismatch(const Contract& contract,
                                             const reference::Solution& solution,
                                             const std::string& name,
                                             const std::vector<double>& output) const {
  std::vector<std::size_t> wrong;
  for (std::size_t i = 0; i < output.size(); ++i) {
    if (std::isinf(solution.bound[i])) continue;
    if (!(std::abs(output[i] - solution.value[i]) <= solution.bound[i])) wrong.push_back(i);
  }
  if (wrong.empty()) return std::nullopt;

  const std::size_t i = wrong.front();
  std::string message =
      fmt::format("{}[{}] is {}, not {}: the error is {:.3g} and its bound {:.3g}", name, i,
                  number(output[i], contract.value),
                  number(static_cast<double>(solution.value[i]), contract.value),
                  std::abs(output[i] - solution.value[i]), solution.bound[i]);
  if (wrong.size() > 1) {
    message += fmt::format(" ({} of {} entries are wrong)", wrong.size(), output.size());
  }
  return message;
}

}  // namespace warpcheck
