// Repeats the elimination in an arithmetic that gives NaN for whatever a float would round. Zero
// times such a value is still zero.

#include "exact_zero.hpp"

#include <cmath>

namespace warpcheck::reference {
namespace {

constexpr Real rounded = std::numeric_limits<Real>::quiet_NaN();

Real if_exact(Real value) {
  const bool in_range = std::abs(value) <= std::numeric_limits<float>::max();
  return in_range && static_cast<float>(value) == value ? value : rounded;
}

Real times(Real a, Real b) { return a == 0 || b == 0 ? 0 : if_exact(a * b); }

Real minus(Real a, Real b) {
  const Real difference = a - b;
  return a - difference == b && difference + b == a ? if_exact(difference) : rounded;
}

Matrix minus_product(Matrix sum, const Matrix& a, const Matrix& b) {
  for (Index i = 0; i < sum.rows(); ++i) {
    for (Index j = 0; j < sum.cols(); ++j) {
      for (Index k = 0; k < a.cols(); ++k) sum(i, j) = minus(sum(i, j), times(a(i, k), b(k, j)));
    }
  }
  return sum;
}

/// By Gauss-Jordan. Nothing if a pivot is zero.
std::optional<Matrix> inverse_of(const Matrix& block, bool pivoting) {
  const Index n = block.rows();
  Matrix both(n, 2 * n);
  both << block, Matrix::Identity(n, n);
  for (Index k = 0; k < n; ++k) {
    for (Index i = k + 1; pivoting && i < n; ++i) {
      if (std::isnan(both(i, k)) || std::abs(both(i, k)) > std::abs(both(k, k))) {
        both.row(k).swap(both.row(i));
      }
    }
    if (both(k, k) == 0) return std::nullopt;
    const Real reciprocal = if_exact(1 / both(k, k));
    const Matrix pivot_row = both.row(k).unaryExpr([&](Real v) { return times(v, reciprocal); });
    both = minus_product(both, both.col(k), pivot_row);
    both.row(k) = pivot_row;
  }
  return both.rightCols(n);
}

}  // namespace

bool is_exact_zero(const Ilu0Factors& factors, const Breakdown& breakdown) {
  const Ilu0Pattern& pattern = factors.pattern;
  const Matrix zero = Matrix::Zero(factors.size, factors.size);
  // The diagonal blocks of finished rows are inverted.
  Blocks reduced = factors.a;
  for (Real& entry : reduced.entries()) entry = if_exact(entry);
  for (Index row = 0;; ++row) {
    for (const Index block : pattern.lower(row)) {
      const Matrix multiplier =
          -minus_product(zero, reduced[block], reduced[pattern.diagonal(pattern.column(block))]);
      for (const auto& [target, upper] : pattern.updates(block)) {
        reduced[target] = minus_product(reduced[target], multiplier, reduced[upper]);
      }
    }
    Block pivot = reduced[pattern.diagonal(row)];
    const std::optional<Matrix> inverse = inverse_of(pivot, false);
    if (row == breakdown.block_row) {
      return !inverse && !(breakdown.singular && inverse_of(pivot, true));
    }
    if (!inverse) return false;
    pivot = *inverse;
  }
}

}  // namespace warpcheck::reference
