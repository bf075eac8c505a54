// The bound is derived in docs/error-bounds.md.

#include <warpcheck/reference/tridiagonal.hpp>

#include <algorithm>
#include <bit>

#include "tridiagonal_system.hpp"

namespace warpcheck::reference {
namespace {

/// Besides solver_roundings, each level of a reduction may rescale an uncoupled equation.
constexpr Index level_roundings = 8;

/// Turns |x| into the bound on its error. False if a solver may leave the range of its arithmetic.
/// `envelope` is scratch space.
bool bound_error(const System& system, ComparisonMatrix& comparison, Precision precision,
                 Eigen::Map<Array> v, Array& envelope) {
  const auto diag = system.diag.abs();
  comparison.spread(v);
  envelope = v;

  // Solvers multiply two entries before they divide, as in Cramer's rule for a pair of equations.
  const Real inverse_pivot = std::max<Real>(1, 1 / comparison.smallest_pivot());
  const Real entry = std::max({inverse_pivot, diag.maxCoeff(), comparison.largest_off_diagonal()});
  const Real reach = std::max({Real{1}, v.maxCoeff(), (diag * v).maxCoeff()});
  if (!(solver_roundings * entry * std::max(entry, reach) < precision.largest)) return false;

  const Real underflow = solver_roundings * reach * precision.smallest_normal;
  v = roundings(solver_roundings, precision) * diag * v + underflow * diag.max(inverse_pivot);
  comparison.solve_in_place(v);
  const Index levels = std::bit_width(static_cast<std::size_t>(system.size() - 1));
  v += roundings(level_roundings * levels, precision) * envelope;
  return (v < Real{precision.largest} / solver_roundings).all();
}

}  // namespace

Solution solve(const TridiagonalProblem& problem, Precision precision) {
  precision = with_storage_error(precision);
  require_matrices(problem);
  require_length("rhs", problem.rhs, problem.n * problem.batch);
  Solution solution{std::vector<Real>(problem.rhs.size()), std::vector<Real>(problem.rhs.size())};
  const Real slack = roundings(solver_roundings, precision);
  System system;
  Elimination elimination;
  Array envelope;
  ComparisonMatrix comparison;
  for (Index s = 0; problem.n > 0 && s < problem.batch; ++s) {
    Eigen::Map<Array> x(&solution.value[s * problem.n], problem.n);
    Eigen::Map<Array> bound(&solution.bound[s * problem.n], problem.n);
    system.load(problem, s);
    const bool stable = comparison.factor(system, slack);
    // Exchanging the rows of a badly scaled H-matrix would only cost accuracy.
    elimination.solve(system, !stable && !is_h_matrix(system, comparison), x);
    elimination.include_pivots(solution.pivots);
    if (stable) {
      solution.pivots.include(static_cast<double>(comparison.smallest_last_pivot(system, slack)));
    }
    bound = x.abs();
    if (!(stable && x.allFinite() && bound_error(system, comparison, precision, bound, envelope))) {
      bound.setConstant(infinity);
    }
  }
  return solution;
}

std::vector<long double> backward_errors(const TridiagonalProblem& problem,
                                         const std::vector<double>& x, Precision precision) {
  require_matrices(problem);
  require_length("rhs", problem.rhs, problem.n * problem.batch);
  require_length("x", x, problem.n * problem.batch);
  std::vector<Real> errors(problem.batch);
  System system;
  Array residual;
  for (Index s = 0; problem.n > 0 && s < problem.batch; ++s) {
    system.load(problem, s);
    const Array diag = system.diag.abs();
    // Near underflow, a correct solver may lose the right-hand side altogether.
    const Real least_product = system.rhs.abs().maxCoeff() * diag.min(diag.inverse()).minCoeff();
    if (least_product * std::pow(precision.unit_roundoff, 2) <= precision.smallest_normal) continue;

    const Array unknowns = slice(x, problem.n, s).cast<Real>();
    system.form_residual(unknowns, residual);
    const Real norm = 1 + ((system.lower.abs() + system.upper.abs()) / diag).maxCoeff();
    errors[s] = (residual.abs() / diag).maxCoeff() /
                (norm * unknowns.abs().maxCoeff() + (system.rhs.abs() / diag).maxCoeff());
  }
  return errors;
}

}  // namespace warpcheck::reference
