#include "model/expectation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/text.hpp"

namespace warpcheck {

const Output& Expectation::output_of(std::size_t entry) const {
  const auto holds_it = [&](const Output& output) { return entry < output.first + output.count; };
  return *std::find_if(outputs.begin(), outputs.end() - 1, holds_it);
}

std::string Expectation::name_of(std::size_t entry) const {
  const Output& output = output_of(entry);
  const auto i = static_cast<int64_t>(entry - output.first);
  const char* const part = output.width == 1 ? "" : i % 2 == 0 ? ".real" : ".imag";
  if (!output.is_sparse())
    return fmt::format("{}[{}]{}", output.operand->name, i / output.width, part);
  const BlockMatrix& a = output.pattern;
  const int64_t block = i / a.block_area();
  const int64_t row = std::ranges::upper_bound(a.row_ptr, block) - a.row_ptr.begin() - 1;
  return fmt::format("{}({}, {}){}", output.operand->name,
                     row * a.n_var + i % a.block_area() / a.n_eqn,
                     (a.col_ind[block] * a.n_eqn + i % a.n_eqn) / output.width, part);
}

Comparison compare(const reference::Solution& solution, const Vector& entries) {
  Comparison comparison;

  for (std::size_t i = 0; i < entries.size(); ++i) {
    const long double error = std::abs(entries[i] - solution.value[i]);
    if (std::isinf(solution.bound[i]) || error <= solution.bound[i]) continue;
    const long double ratio = std::isnan(error) ? std::numeric_limits<long double>::infinity()
                                                : error / solution.bound[i];
    if (comparison.wrong++ > 0 && ratio <= comparison.ratio) continue;
    comparison.ratio = ratio;
    comparison.worst = i;
  }
  return comparison;
}

bool is_unjudged(const reference::Solution& solution, int64_t first, int64_t count,
                 const Contract& contract) {
  long double answer = 0;
  long double bound = 0;
  for (int64_t i = first; i < first + count; ++i) {
    if (const long double size = std::abs(solution.value[i]); size > answer) answer = size;
    if (const long double own = solution.bound[i]; own > bound) bound = own;
  }
  return std::isinf(bound) || (bound >= answer && answer > contract.precision().smallest_normal);
}

std::optional<std::string> entry_mismatch(const Contract& contract, const Expectation& expected,
                                          const Vector& entries) {
  const reference::Solution& solution = expected.solution;
  const auto [i, ratio, wrong] = compare(solution, entries);
  if (wrong == 0) return std::nullopt;

  const bool whole = !expected.output_of(i).operand->has("real");
  const Scalar type = whole ? contract.index : contract.value;
  std::string message =
      fmt::format("{} is {}, not {}", expected.name_of(i), number(entries[i], type),
                  number(static_cast<double>(solution.value[i]), type));
  if (!whole) {
    message += fmt::format(": the error is {:.3g} and its bound {:.3g}",
                           std::abs(entries[i] - solution.value[i]), solution.bound[i]);
  }
  if (wrong > 1) message += fmt::format(" ({} of {} entries are wrong)", wrong, entries.size());
  return message;
}

}  // namespace warpcheck
