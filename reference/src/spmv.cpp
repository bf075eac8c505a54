#include <warpcheck/reference/spmv.hpp>

#include <algorithm>
#include <cmath>

#include "arithmetic.hpp"

namespace warpcheck::reference {
namespace {

/// From 2^52 up every double is an integer, but none of those is small enough to sum exactly.
bool is_small_integer(double value) {
  return std::abs(value) < 0x1p52 && value == static_cast<double>(static_cast<std::int64_t>(value));
}

/// What the error of a sum of products a x depends on, whatever the order of summation.
class Terms {
 public:
  /// Each product will be multiplied by `factor`: before, during or after the summation.
  Terms(double factor, Precision precision) : factor_(std::abs(factor)), precision_(precision) {}

  void add(double a, double x) {
    const double smaller = std::min(std::abs(a), std::abs(x));
    largest_operand_ = std::max({largest_operand_, std::abs(a), std::abs(x)});
    const Real product = std::abs(Real{a} * x);
    if (product == 0) return;  // Adding zero does not round.
    ++count_;
    magnitude_ += product;
    integers_ = integers_ && is_small_integer(a) && is_small_integer(x);
    if (std::min({smaller, smaller * factor_, factor_}) <= precision_.smallest_normal) {
      flushed_ += product;
    }
  }

  /// For products whose entries of A are off by that much in all, before the factor.
  void add_storage_error(Real error) { storage_error_ += error; }

  Index count() const { return count_; }
  bool integers() const { return count_ == 0 || (integers_ && is_small_integer(factor_)); }
  Real magnitude() const { return factor_ * magnitude_; }

  Real storage_error() const { return factor_ * storage_error_; }

  /// No intermediate result is larger than this.
  Real peak() const {
    return std::max(factor_, 1.0) * std::max<Real>(magnitude_, largest_operand_);
  }

  /// The most that flush-to-zero can lose: whole terms with a tiny operand, and a smallest normal
  /// number at each product, scaling and addition.
  Real underflow() const {
    return factor_ * flushed_ +
           Real{3} * count_ * std::max(factor_, 1.0) * precision_.smallest_normal;
  }

 private:
  double factor_;
  Precision precision_;
  Index count_ = 0;
  bool integers_ = true;
  double largest_operand_ = 0;
  Real magnitude_ = 0;
  Real flushed_ = 0;
  Real storage_error_ = 0;
};

Real sum_bound(const Terms& products, const Terms& old_y, Precision precision) {
  // A term is rounded by its product, by alpha, and by at most one addition for each other term.
  // Its three factors may have been rounded before.
  const Real relative = roundings(products.count() + (precision.rounds_inputs ? 5 : 2), precision);
  const Real magnitude = products.magnitude() + old_y.magnitude();
  if (!std::isfinite(magnitude)) return infinity;
  if (!((products.peak() + old_y.peak()) * (1 + relative) <= precision.largest)) return infinity;
  const bool exact = products.integers() && old_y.integers() && !precision.normwise &&
                     products.storage_error() == 0 && magnitude * precision.unit_roundoff <= 1;
  if (exact) return 0;
  return relative * magnitude +
         (1 + relative) * (products.storage_error() + products.underflow() + old_y.underflow());
}

}  // namespace

Solution solve(const SpmvProblem& problem, Precision precision) {
  const BlockMatrix& a = problem.a;
  const Index rows = a.block_rows() * a.n_var;
  const bool reads_y = problem.beta != 0;
  require_consistent(a);
  require_length("x", problem.x, a.block_cols * a.n_eqn);
  if (reads_y) require_length("y", problem.y, rows);

  // The blocks stacked on each other, and x with one row for each block column.
  const InputBlock blocks(a.values.data(), a.blocks() * a.n_var, a.n_eqn);
  const InputBlock x(problem.x.data(), a.block_cols, a.n_eqn);

  Solution solution;
  solution.value.reserve(rows);
  solution.bound.reserve(rows);
  for (Index block_row = 0; block_row < a.block_rows(); ++block_row) {
    for (Index component = 0; component < a.n_var; ++component) {
      Real sum = 0;
      Terms products(problem.alpha, precision);
      for (Index k = a.row_ptr[block_row]; k < a.row_ptr[block_row + 1]; ++k) {
        const auto block = blocks.middleRows(k * a.n_var, a.n_var);
        const auto entries = block.row(component);
        const auto unknowns = x.row(a.col_ind[k]);
        sum += entries.cast<Real>().dot(unknowns.cast<Real>());
        for (Index j = 0; j < entries.size(); ++j) products.add(entries(j), unknowns(j));
        if (precision.storage_step == 0) continue;
        products.add_storage_error(Real{precision.storage_step} * block.cwiseAbs().maxCoeff() *
                                   unknowns.cwiseAbs().sum());
      }
      const double y = reads_y ? problem.y[solution.value.size()] : 0;
      Terms old_y(1, precision);
      old_y.add(problem.beta, y);
      solution.value.push_back(problem.alpha * sum + Real{problem.beta} * y);
      solution.bound.push_back(sum_bound(products, old_y, precision));
    }
  }
  if (precision.normwise && rows > 0) solution.bound.assign(rows, std::ranges::max(solution.bound));
  return solution;
}

}  // namespace warpcheck::reference
