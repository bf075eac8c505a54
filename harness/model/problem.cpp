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

bool is_unjudged(const reference::Solution& solution, int64_t first, int64_t count,
                 const Contract& contract) {
  long double answer = 0;
  long double bound = 0;
  for (int64_t i = first; i < first + count; ++i) {
    answer = std::max(answer, std::abs(solution.value[i]));
    bound = std::max(bound, solution.bound[i]);
  }
  return std::isinf(bound) || (bound >= answer && answer > contract.precision().smallest_normal);
}

Magnitudes magnitudes_of(const Problem& problem) {
  const Operands operands = problem.operands();
  Magnitudes found;
  for (const double value : operands.a.values) found.include(value);
  for (const Operands::Vector& vector : operands.vectors) {
    for (const double value : vector.values) found.include(value);
  }
  return found;
}

Expectation expectation_of(const Problem& problem, const Contract& contract) {
  Expectation expectation = problem.expect(contract);
  if (expectation.is_outside()) return expectation;
  const reference::Solution& solution = expectation.solution;
  if (const auto range = contract.magnitudes) {
    if (!range->covers(magnitudes_of(problem)))
      return Expectation::outside("an input lies outside its magnitudes()");
    if (!range->covers(solution.pivots))
      return Expectation::outside("a pivot lies outside its magnitudes()");
  }

  const int64_t outputs = std::ssize(solution.bound);
  if (outputs == 0) return expectation;
  // A problem with an infinite bound may even break a correct solver down.
  const int64_t unbounded = std::ranges::count(solution.bound, HUGE_VALL);
  if (unbounded == outputs)
    return Expectation::not_judged(fmt::format("the problem is {}", why_unjudged));
  if (unbounded > 0) expectation.demand = Expectation::Demand::result_or_refusal;

  const int64_t size = problem.system_size() > 0 ? problem.system_size() : outputs;
  expectation.systems = outputs / size;
  for (int64_t first = 0; first < outputs; first += size)
    expectation.unjudged += is_unjudged(solution, first, size, contract) ? 1 : 0;
  return expectation;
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
