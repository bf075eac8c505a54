// The value and the bound of a sum of products. docs/error-bounds.md derives it.
#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <utility>

#include <warpcheck/reference/block_matrix.hpp>

#include "arithmetic.hpp"

namespace warpcheck::reference {

/// From 2^52 up every double is an integer, but none of those is small enough to sum exactly.
inline bool is_small_integer(double value) {
  return std::abs(value) < 0x1p52 && value == static_cast<double>(static_cast<std::int64_t>(value));
}

/// What the error of a sum of products a x depends on, whatever the order of summation.
class Terms {
 public:
  /// Each product will be multiplied by `factor`: before, during or after the summation.
  Terms(Complex factor, Precision precision)
      : factor_(std::abs(factor.real()) + std::abs(factor.imag())),
        integer_factor_(is_small_integer(factor.real()) && is_small_integer(factor.imag())),
        precision_(precision) {}

  /// Both parts of the sum count all four real products, which covers Gauss's three too.
  void add(Complex a, Complex x) {
    for (const double of_a : {a.real(), a.imag()}) {
      add(of_a, x.real());
      add(of_a, x.imag());
    }
  }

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
  bool integers() const { return count_ == 0 || (integers_ && integer_factor_); }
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
  bool integer_factor_;
  Precision precision_;
  Index count_ = 0;
  bool integers_ = true;
  double largest_operand_ = 0;
  Real magnitude_ = 0;
  Real flushed_ = 0;
  Real storage_error_ = 0;
};

inline Real sum_bound(const Terms& products, const Terms& old_y, Precision precision,
                      bool complex) {
  // A term is rounded by its product, by alpha, and by at most one addition for each other term.
  // Its three factors may have been rounded before, and a complex one takes an addition more.
  const Real relative = roundings(
      products.count() + (precision.rounds_inputs ? 5 : 2) + (complex ? 2 : 0), precision);
  const Real magnitude = products.magnitude() + old_y.magnitude();
  if (!std::isfinite(magnitude)) return infinity;
  if (!((products.peak() + old_y.peak()) * (1 + relative) <= precision.largest)) return infinity;
  const bool exact = products.integers() && old_y.integers() && !precision.normwise &&
                     products.storage_error() == 0 && magnitude * precision.unit_roundoff <= 1;
  if (exact) return 0;
  return relative * magnitude +
         (1 + relative) * (products.storage_error() + products.underflow() + old_y.underflow());
}

/// Entries of the form alpha (a x + a x + ...) + beta y, one after another.
template <class V>
class Sums {
 public:
  static constexpr bool complex = std::is_same_v<V, Complex>;
  static constexpr Index width = complex ? 2 : 1;

  explicit Sums(Precision precision, V alpha = 1, V beta = 0)
      : precision_(precision), alpha_(alpha), beta_(beta), products_(alpha, precision) {}

  void add(V a, V x) {
    sum_ += Wide(a) * Wide(x);
    products_.add(a, x);
  }

  /// For products with entries of a block whose largest has that size.
  void add_storage_error(Real largest, Real sum_of_factors) {
    products_.add_storage_error(precision_.storage_step * largest * sum_of_factors);
  }

  void finish(V y = 0) {
    Terms old_y(1, precision_);
    old_y.add(beta_, y);
    append(Wide(alpha_) * std::exchange(sum_, 0) + Wide(beta_) * Wide(y),
           sum_bound(products_, old_y, precision_, complex));
    products_ = Terms(alpha_, precision_);
  }

  /// An entry that is only moved. Adding a zero to it, or a product with 1, may still flush it.
  void copy(V value) {
    const double smaller =
        std::min(std::abs(std::real(value)), complex ? std::abs(std::imag(value)) : HUGE_VAL);
    if (precision_.rounds_inputs || precision_.normwise || precision_.storage_step > 0 ||
        !std::isfinite(smaller) || smaller < precision_.smallest_normal) {
      add(value, 1);
      return finish();
    }
    append(value, 0);
  }

  Solution solution() && {
    std::vector<Real>& bounds = solution_.bound;
    if (precision_.normwise && !bounds.empty())
      bounds.assign(bounds.size(), std::ranges::max(bounds));
    return std::move(solution_);
  }

 private:
  using Wide = std::conditional_t<complex, std::complex<Real>, Real>;

  void append(Wide value, Real bound) {
    solution_.value.push_back(std::real(value));
    if (complex) solution_.value.push_back(std::imag(value));
    solution_.bound.resize(solution_.value.size(), bound);
  }

  Precision precision_;
  V alpha_;
  V beta_;
  Wide sum_ = 0;
  Terms products_;
  Solution solution_;
};

}  // namespace warpcheck::reference
