#include "operations/tridiagonal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include <warpcheck/tridiagonal.hpp>

#include "operands/reductions.hpp"
#include "operations/operations.hpp"

namespace warpcheck {
namespace {

using Systems = reference::TridiagonalProblem;
using tridiagonal_recipe::systems_of;

bool has_zero_column(const Systems& systems) {
  const auto& [n, batch, lower, diag, upper, rhs] = systems;
  for (int64_t i = 0; i < n * batch; ++i) {
    const bool none_above = i % n == 0 || upper[i - 1] == 0;
    const bool none_below = i % n == n - 1 || lower[i + 1] == 0;
    if (diag[i] == 0 && none_above && none_below) return true;
  }
  return false;
}

/// The ratio of the largest row to the smallest bounds the condition from below, and so is a factor
/// by which a stable solver's x may be off. Back substitution multiplies that by the largest row.
long double amplification(const Systems& systems, int64_t first) {
  const auto& [n, batch, lower, diag, upper, rhs] = systems;
  long double largest = 0;
  long double smallest = HUGE_VALL;
  for (int64_t i = first; i < first + n; ++i) {
    const long double row = std::max({std::abs(diag[i]), i > first ? std::abs(lower[i]) : 0,
                                      i + 1 < first + n ? std::abs(upper[i]) : 0});
    largest = std::max(largest, row);
    smallest = std::min(smallest, row);
  }
  return largest / smallest * largest;
}

Expectation expect(const Problem& problem, const Contract& contract) {
  const Systems systems = systems_of(problem);
  const int64_t n = systems.n;
  if (contract.has("power_of_two_sizes") && (n & (n - 1)) != 0)
    return Expectation::outside(fmt::format("it does not take n = {}", n));
  if (has_zero_column(systems)) {
    return {contract.has("refuses_singular") ? Expectation::Demand::refusal
                                             : Expectation::Demand::nothing,
            "a system has a column of zeros"};
  }
  const bool pivoting = contract.has("pivoting");
  if (!pivoting && needs_pivoting(systems))
    return Expectation::outside("the matrix may need pivoting, and it does not say pivoting()");

  const reference::Precision precision = contract.precision();
  Expectation expectation{.solution = solve(systems, precision)};
  if (!pivoting && !contract.has("normwise")) return expectation;
  // With pivoting, the residual alone decides. These bounds say whether a finite solution is owed,
  // and give an exported reproducer something to compare with: half of the digits.
  const std::vector<bool> singular = nearly_singular(systems, precision);
  auto& [value, bound, pivots] = expectation.solution;
  for (int64_t first = 0; first < n * systems.batch; first += n) {
    long double norm = 0;
    for (int64_t i = first; i < first + n; ++i) norm += std::abs(value[i]);
    const bool owed = !singular[first / n] && norm < std::sqrt(precision.largest) &&
                      amplification(systems, first) * norm / n < precision.largest;
    if (owed && !pivoting) continue;
    std::fill_n(&bound[first], n, owed ? std::sqrt(precision.unit_roundoff) * norm / n : HUGE_VALL);
  }
  return expectation;
}

/// Bounds that are as large as the answer cannot pass a system, but its residual can still fail it.
std::optional<std::string> gross_residual(const Problem& problem, const Contract& contract,
                                          const reference::Solution& solution, const Vector& x) {
  const int64_t n = problem.size("n");
  std::vector<long double> errors;
  for (int64_t system = 0; system * n < std::ssize(x); ++system) {
    const auto bounds = std::span(solution.bound).subspan(system * n, n);
    if (!is_unjudged(solution, system * n, n, contract) || std::isinf(std::ranges::max(bounds)))
      continue;
    if (errors.empty()) errors = backward_errors(systems_of(problem), x, contract.precision());
    if (errors[system] <= reference::backward_error_limit) continue;
    return fmt::format("system {} has a backward error of {:.3g}, and the bound is {}", system,
                       errors[system], reference::backward_error_limit);
  }
  return std::nullopt;
}

/// Where partial pivoting would exchange rows, a solver may do so unasked; it then passes if every
/// entry is within its bound or if the residual is small. So does a normwise one, everywhere.
std::optional<std::string> mismatch(const Problem& problem, const Contract& contract,
                                    const Expectation& expected, const Vector& x) {
  const bool pivoting = contract.has("pivoting");
  if (!pivoting && !entry_mismatch(contract, expected, x))
    return gross_residual(problem, contract, expected.solution, x);

  const Systems systems = systems_of(problem);
  const int64_t n = systems.n;
  const auto residuals = scaled_residuals(systems, x, contract.precision());
  const std::vector<bool> exchanges = exchanges_rows(systems);
  Expectation owed = expected;
  for (int64_t system = 0; system * n < std::ssize(x); ++system) {
    // With an entry that is not finite, there is no residual to hold against the others.
    const bool broken = std::ranges::any_of(std::span(x).subspan(system * n, n),
                                            [](double each) { return !std::isfinite(each); });
    if (!broken && std::isinf(expected.solution.bound[system * n])) continue;
    const bool small = broken || residuals[system] < reference::residual_limit;
    if (pivoting && !small) {
      return fmt::format("system {} has a scaled residual of {:.3g}, and the bound is {}", system,
                         residuals[system], reference::residual_limit);
    }
    if (small && (pivoting || exchanges[system] || contract.has("normwise")))
      std::fill_n(&owed.solution.bound[system * n], n, HUGE_VALL);
  }
  return entry_mismatch(contract, owed, x);
}

/// The systems become the diagonal blocks of one matrix.
BlockMatrix as_matrix(const Problem& problem) {
  const auto [n, batch, lower, diag, upper, rhs] = systems_of(problem);
  BlockMatrix a{n * batch};
  const auto store = [&](int64_t column, double value) {
    a.col_ind.push_back(column);
    a.values.push_back(value);
  };
  for (int64_t i = 0; i < n * batch; ++i) {
    if (i % n > 0) store(i - 1, lower[i]);
    store(i, diag[i]);
    if (i % n < n - 1) store(i + 1, upper[i]);
    a.row_ptr.push_back(a.blocks());
  }
  return a;
}

/// Equations of the form (-1, 4, -1), solved by ones in the first system, twos in the next, and so
/// on. One that keeps its sign is negated if its diagonal was negative.
Reduction to_model_equations(bool keep_signs) {
  const auto apply = [=](Problem& problem, int64_t first, int64_t last) {
    const int64_t n = problem.size("n");
    bool changed = false;
    for (int64_t i = first; i < last; ++i) {
      const double sign = keep_signs && problem["diag"][i] < 0 ? -1 : 1;
      const auto set = [&](const char* array, double value) {
        changed = std::exchange(problem.edit(array)[i], sign * value) != sign * value || changed;
      };
      const int64_t system = i / n;
      const bool has_left = i % n > 0;
      const bool has_right = i % n < n - 1;
      if (has_left) set("lower", -1);
      if (has_right) set("upper", -1);
      set("diag", 4);
      set("rhs", static_cast<double>((4 - int{has_left} - int{has_right}) * (system + 1)));
    }
    return changed;
  };
  return {[](const Problem& problem) { return std::ssize(problem["diag"]); }, apply};
}

}  // namespace

Systems tridiagonal_recipe::systems_of(const Problem& problem) {
  return {problem.size("n"), problem.size("batch"), problem["lower"],
          problem["diag"],   problem["upper"],      problem["rhs"]};
}

OperationPtr tridiagonal_operation() {
  const auto operation = operation_of<TridiagonalArguments<double>>("tridiagonal");
  operation->generator = tridiagonal_recipe::generator(*operation);
  operation->reductions = structural_reductions(*operation);
  operation->reductions.insert(operation->reductions.end(),
                               {to_model_equations(false), to_model_equations(true)});
  operation->expect = expect;
  operation->mismatch = mismatch;
  operation->as_matrix = as_matrix;
  operation->widest_call = "pivoting";
  operation->filler = {"leading_systems", {"batch"}, {{"diag", 1}}};
  return operation;
}

}  // namespace warpcheck
