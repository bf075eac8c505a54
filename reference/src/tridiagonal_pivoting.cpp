// Which systems need pivoting, and how a solver that pivots is judged.

#include <algorithm>
#include <cmath>

#include <warpcheck/reference/tridiagonal.hpp>

#include "tridiagonal_system.hpp"

namespace warpcheck::reference {
namespace {

/// The roundings of all rows can add up to a change of one entry by this many.
constexpr Index singular_roundings = 64;

/// The backward error of partial pivoting, in roundings of each column's largest entry.
constexpr Index pivoting_roundings = 4;

/// The determinants of the rows on one side of a row, and of those without the nearest. Only their
/// ratio matters, so they are kept in range.
struct Minors {
  Real whole = 1;
  Real less_one = 0;

  Minors extended(Real diag, Real coupling) const {
    const Real next = diag * whole - coupling * less_one;
    const Real scale = std::max(std::abs(next), std::abs(whole));
    return scale == 0 ? Minors{0, 0} : Minors{next / scale, whole / scale};
  }
};

/// Expanded along a row, the determinant has three terms, each linear in one entry of that row.
/// `below` is scratch space.
bool one_entry_makes_singular(const System& system, Real change, std::vector<Minors>& below) {
  const Index n = system.size();
  const auto coupling_above = [&](Index i) {
    return i > 0 && i < n ? system.lower(i) * system.upper(i - 1) : 0;
  };
  below.assign(n, {});
  for (Index i = n - 1; i > 0; --i) {
    below[i - 1] = below[i].extended(system.diag(i), coupling_above(i + 1));
  }
  Minors above;
  for (Index i = 0; i < n; ++i) {
    const Real of_diag = system.diag(i) * above.whole * below[i].whole;
    const Real of_lower = coupling_above(i) * above.less_one * below[i].whole;
    const Real of_upper = coupling_above(i + 1) * above.whole * below[i].less_one;
    const Real largest = std::max({std::abs(of_diag), std::abs(of_lower), std::abs(of_upper)});
    if (std::abs(of_diag - of_lower - of_upper) <= change * largest) return true;
    above = above.extended(system.diag(i), coupling_above(i));
  }
  return false;
}

/// The largest entry of each column.
Array column_sizes(const System& system) {
  const Index n = system.size();
  Array sizes = system.diag.abs();
  sizes.head(n - 1) = sizes.head(n - 1).max(system.lower.tail(n - 1).abs());
  sizes.tail(n - 1) = sizes.tail(n - 1).max(system.upper.head(n - 1).abs());
  return sizes;
}

/// Entries between -1 and 1 in no pattern. The solution for them bounds the inverse from below.
Array probe(Index n) {
  return Array::NullaryExpr(n,
                            [](Index i) -> Real { return std::cos(static_cast<double>(i * i)); });
}

}  // namespace

bool needs_pivoting(const TridiagonalProblem& problem) {
  require_matrices(problem);
  System system;
  ComparisonMatrix comparison;
  for (Index s = 0; problem.n > 0 && s < problem.batch; ++s) {
    system.load_matrix(problem, s);
    if (!is_h_matrix(system, comparison)) return true;
  }
  return false;
}

std::vector<bool> exchanges_rows(const TridiagonalProblem& problem) {
  require_matrices(problem);
  std::vector<bool> exchanges(problem.batch);
  System system;
  for (Index s = 0; problem.n > 0 && s < problem.batch; ++s) {
    system.load_matrix(problem, s);
    Real pivot = system.diag(0);
    for (Index i = 1; i < problem.n && !exchanges[s]; ++i) {
      exchanges[s] = std::abs(system.lower(i)) > std::abs(pivot);
      pivot = system.diag(i) - system.lower(i) * system.upper(i - 1) / pivot;
    }
  }
  return exchanges;
}

std::vector<bool> nearly_singular(const TridiagonalProblem& problem, Precision precision) {
  precision = with_storage_error(precision);
  require_matrices(problem);
  std::vector<bool> singular(problem.batch);
  System system;
  system.rhs = probe(problem.n);
  std::vector<Minors> scratch;
  Elimination elimination;
  ComparisonMatrix comparison;
  Array x(problem.n);
  for (Index s = 0; problem.n > 0 && s < problem.batch; ++s) {
    system.load_matrix(problem, s);
    const bool h_matrix = is_h_matrix(system, comparison);
    elimination.solve(system, !h_matrix, {x.data(), problem.n});
    const bool in_range = (x.abs() * Real{precision.smallest_normal} < 1).all();
    const Real condition = (x.abs() * column_sizes(system)).maxCoeff();
    const bool ill_conditioned = condition * roundings(pivoting_roundings, precision) >= 1;
    singular[s] =
        !in_range || (ill_conditioned && (!h_matrix || precision.normwise)) ||
        one_entry_makes_singular(system, roundings(singular_roundings, precision), scratch);
  }
  return singular;
}

std::vector<long double> scaled_residuals(const TridiagonalProblem& problem,
                                          const std::vector<double>& x, Precision precision) {
  precision = with_storage_error(precision);
  const Index n = problem.n;
  require_matrices(problem);
  require_length("rhs", problem.rhs, n * problem.batch);
  require_length("x", x, n * problem.batch);
  std::vector<Real> ratios(problem.batch);
  System system;
  Array unknowns;
  Array residual;
  Array column_sums;
  for (Index s = 0; n > 0 && s < problem.batch; ++s) {
    system.load(problem, s);
    unknowns = slice(x, n, s).cast<Real>();
    system.form_residual(unknowns, residual);
    column_sums = system.diag.abs();
    column_sums.head(n - 1) += system.lower.tail(n - 1).abs();
    column_sums.tail(n - 1) += system.upper.head(n - 1).abs();
    // An x that has underflowed is as exact as the arithmetic allows.
    const Real x_error =
        unknowns.abs().sum() * precision.unit_roundoff + Real{precision.smallest_normal} * n;
    const Real norm = residual.abs().sum();
    ratios[s] = norm == 0 ? 0 : norm / (column_sums.maxCoeff() * x_error);
  }
  return ratios;
}

}  // namespace warpcheck::reference
