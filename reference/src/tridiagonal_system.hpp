// One system of a batch, and its eliminations. D is |diag(A)|, and M is A's comparison matrix: D on
// the diagonal, and minus the magnitudes of A's entries beside it.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <warpcheck/reference/tridiagonal.hpp>

#include "arithmetic.hpp"

namespace warpcheck::reference {

/// All rounding in a solver counts as a relative change of D by this many unit roundoffs.
inline constexpr Index solver_roundings = 32;

/// Storing the matrix and its factors in coarse steps changes D by up to four of them, which is
/// counted among those roundings.
inline Precision with_storage_error(Precision precision) {
  precision.unit_roundoff += 4 * precision.storage_step / solver_roundings;
  return precision;
}

inline void require_matrices(const TridiagonalProblem& problem) {
  if (problem.n < 0 || problem.batch < 0) {
    throw std::invalid_argument("n and batch must not be negative");
  }
  require_length("lower", problem.lower, problem.n * problem.batch);
  require_length("diag", problem.diag, problem.n * problem.batch);
  require_length("upper", problem.upper, problem.n * problem.batch);
}

inline InputArray slice(const std::vector<double>& batch, Index n, Index system) {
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

  /// rhs - A x.
  void form_residual(const Array& x, Array& residual) const {
    const Index n = size();
    residual = rhs - diag * x;
    residual.tail(n - 1) -= lower.tail(n - 1) * x.head(n - 1);
    residual.head(n - 1) -= upper.head(n - 1) * x.tail(n - 1);
  }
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

  void include_pivots(Magnitudes& pivots) const {
    for (const Row& row : u_) pivots.include(static_cast<double>(row.first));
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
  /// No order of elimination meets a smaller one: that of an equation which comes last of all.
  Real smallest_last_pivot(const System& system, Real slack) const {
    return (from_top_ + from_bottom_ - (1 - slack) * system.diag.abs()).minCoeff();
  }
  Real largest_off_diagonal() const { return std::max(lower_.maxCoeff(), upper_.maxCoeff()); }

 private:
  Array lower_, upper_, from_top_, from_bottom_, below_;
};

/// The slack keeps a singular M, whose last pivot is rounding noise, from passing.
inline bool is_h_matrix(const System& system, ComparisonMatrix& comparison) {
  return comparison.factor(system, solver_roundings * own_roundoff);
}

}  // namespace warpcheck::reference
