// The bound is derived in docs/error-bounds.md. D is |diag(A)|, and M is A's comparison matrix: D
// on the diagonal, and minus the magnitudes of A's entries beside it.

#include <warpcheck/reference/tridiagonal.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "arithmetic.hpp"

namespace warpcheck::reference {
namespace {

/// All rounding in a solver counts as a relative change of D by this many unit roundoffs.
constexpr Index solver_roundings = 32;

/// Besides, each level of a reduction may rescale an equation that has already come uncoupled.
constexpr Index level_roundings = 8;

/// The roundings of all rows can add up to a change of one entry by this many.
constexpr Index singular_roundings = 64;

/// The backward error of partial pivoting, in roundings of each column's largest entry.
constexpr Index pivoting_roundings = 4;

InputArray slice(const std::vector<double>& batch, Index n, Index system) {
  return {&batch[system * n], n};
}

struct System {
  Array lower, diag, upper, rhs;

  /// Takes one matrix of the batch, with zeros in its two unused corners.
  void load_matrix(const TridiagonalProblem& problem, Index system) {
    lower = slice(problem.lower, problem.n, system).cast<Real>();
    diag = slice(problem.diag, problem.n, system).cast<Real>();
    upper = slice(problem.upper, problem.n, system).cast<Real>();
    lower(0) = 0;
    upper(problem.n - 1) = 0;
  }

  void load(const TridiagonalProblem& problem, Index system) {
    load_matrix(problem, system);
    rhs = slice(problem.rhs, problem.n, system).cast<Real>();
  }

  Index size() const { return diag.size(); }
};

/// Gaussian elimination. Its arrays are kept from one system to the next.
class Elimination {
 public:
  void solve(const System& system, bool pivoting, Eigen::Map<Array> x) {
    const Index n = system.size();
    u_.resize(n);
    Row current{system.diag(0), system.upper(0), 0, system.rhs(0)};
    for (Index i = 1; i < n; ++i) {
      Row next{system.lower(i), system.diag(i), system.upper(i), system.rhs(i)};
      if (pivoting && std::abs(next.first) > std::abs(current.first)) std::swap(current, next);
      u_[i - 1] = current;
      const Real multiplier = next.first / current.first;
      current = {next.second - multiplier * current.second, next.third - multiplier * current.third,
                 0, next.rhs - multiplier * current.rhs};
    }
    u_[n - 1] = current;
    Real one_after = 0;
    Real two_after = 0;
    for (Index i = n - 1; i >= 0; --i) {
      x(i) = (u_[i].rhs - u_[i].second * one_after - u_[i].third * two_after) / u_[i].first;
      two_after = std::exchange(one_after, x(i));
    }
  }

 private:
  /// A row from the column being eliminated onwards.
  struct Row {
    Real first, second, third, rhs;
  };
  std::vector<Row> u_;
};

/// M - slack D, eliminated from the top and from the bottom.
class ComparisonMatrix {
 public:
  /// False unless it is a nonsingular M-matrix, which is to say that its pivots are positive.
  bool factor(const System& system, Real slack) {
    const Index n = system.size();
    lower_ = system.lower.abs();
    upper_ = system.upper.abs();
    from_top_ = from_bottom_ = (1 - slack) * system.diag.abs();
    for (Index i = 0, j = n - 1; i < n; ++i, --j) {
      if (i > 0) {
        from_top_(i) -= lower_(i) * upper_(i - 1) / from_top_(i - 1);
        from_bottom_(j) -= upper_(j) * lower_(j + 1) / from_bottom_(j + 1);
      }
      if (!(from_top_(i) > 0 && from_bottom_(j) > 0)) return false;
    }
    return true;
  }

  /// Raises each entry to the most that any one other entry contributes to it through the matrix.
  /// A partitioned solver meets values of that size even where x itself is small.
  void spread(Eigen::Map<Array> v) {
    const Index n = v.size();
    Real carried = 0;
    below_.resize(n);
    for (Index i = 0; i < n; ++i) {
      below_(i) = carried = std::max(v(i), carried * lower_(i) / from_bottom_(i));
    }
    carried = 0;
    for (Index i = n - 1; i >= 0; --i) {
      carried = std::max(v(i), carried * upper_(i) / from_top_(i));
      v(i) = std::max(carried, below_(i));
    }
  }

  void solve_in_place(Eigen::Map<Array> v) const {
    const Index n = v.size();
    v(0) /= from_top_(0);
    for (Index i = 1; i < n; ++i) v(i) = (v(i) + lower_(i) * v(i - 1)) / from_top_(i);
    for (Index i = n - 2; i >= 0; --i) v(i) += upper_(i) / from_top_(i) * v(i + 1);
  }

  Real smallest_pivot() const { return std::min(from_top_.minCoeff(), from_bottom_.minCoeff()); }
  Real largest_off_diagonal() const { return std::max(lower_.maxCoeff(), upper_.maxCoeff()); }

 private:
  Array lower_, upper_, from_top_, from_bottom_, below_;
};

/// The slack keeps a singular M, whose last pivot is rounding noise, from passing.
bool is_h_matrix(const System& system, ComparisonMatrix& comparison) {
  return comparison.factor(system, solver_roundings * own_roundoff);
}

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

void require_matrices(const TridiagonalProblem& problem) {
  if (problem.n < 0 || problem.batch < 0) {
    throw std::invalid_argument("n and batch must not be negative");
  }
  require_length("lower", problem.lower, problem.n * problem.batch);
  require_length("diag", problem.diag, problem.n * problem.batch);
  require_length("upper", problem.upper, problem.n * problem.batch);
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
    singular[s] =
        !in_range || (!h_matrix && condition * roundings(pivoting_roundings, precision) >= 1) ||
        one_entry_makes_singular(system, roundings(singular_roundings, precision), scratch);
  }
  return singular;
}

Solution solve(const TridiagonalProblem& problem, Precision precision) {
  require_matrices(problem);
  require_length("rhs", problem.rhs, problem.n * problem.batch);
  Solution solution{std::vector<Real>(problem.rhs.size()), std::vector<Real>(problem.rhs.size())};
  System system;
  Elimination elimination;
  Array envelope;
  ComparisonMatrix comparison;
  for (Index s = 0; problem.n > 0 && s < problem.batch; ++s) {
    Eigen::Map<Array> x(&solution.value[s * problem.n], problem.n);
    Eigen::Map<Array> bound(&solution.bound[s * problem.n], problem.n);
    system.load(problem, s);
    const bool stable = comparison.factor(system, roundings(solver_roundings, precision));
    // Exchanging the rows of a badly scaled H-matrix would only cost accuracy.
    elimination.solve(system, !stable && !is_h_matrix(system, comparison), x);
    bound = x.abs();
    if (!(stable && x.allFinite() && bound_error(system, comparison, precision, bound, envelope))) {
      bound.setConstant(infinity);
    }
  }
  return solution;
}

std::vector<long double> scaled_residuals(const TridiagonalProblem& problem,
                                          const std::vector<double>& x, Precision precision) {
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
    residual = system.rhs - system.diag * unknowns;
    residual.tail(n - 1) -= system.lower.tail(n - 1) * unknowns.head(n - 1);
    residual.head(n - 1) -= system.upper.head(n - 1) * unknowns.tail(n - 1);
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
