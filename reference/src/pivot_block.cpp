#include "pivot_block.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace warpcheck::reference {
namespace {

constexpr Index largest_adjugate = 4;

/// The sum of the magnitudes of a minor's terms. The minor's rows and columns are sets of bits.
Real permanent(const Block& block, unsigned rows, unsigned columns) {
  if (rows == 0) return 1;
  Real sum = 0;
  for (unsigned left = columns; left != 0; left &= left - 1) {
    const int column = std::countr_zero(left);
    sum += std::abs(block(std::countr_zero(rows), column)) *
           permanent(block, rows & (rows - 1), columns & ~(1U << column));
  }
  return sum;
}

}  // namespace

PivotBlock::PivotBlock(Index size, Precision precision)
    : size_(size),
      precision_(precision),
      lu_(size, size),
      order_(size),
      inverse_(size, size),
      growth_(size, size),
      sensitivity_(size, size),
      magnitude_(size, size),
      product_(size, size) {}

PivotBlock::Outcome PivotBlock::invert(const Block& block) {
  if (factor(block, true) < size_) return Outcome::singular;
  const bool has_adjugate = size_ > 1 && size_ <= largest_adjugate;
  if (has_adjugate) determinant_ = std::abs(lu_.diagonal().prod());
  growth_.setZero();
  raise_growth();
  include_pivots();
  form_inverse();
  magnitude_ = inverse_.cwiseAbs();
  const Real pivoted_growth = growth_.maxCoeff();

  const bool exchanged = !std::ranges::is_sorted(order_);
  const Index zero_pivot = exchanged ? factor(block, false) : size_;
  if (zero_pivot == size_ - 1) return Outcome::singular;
  if (zero_pivot < size_ && !precision_.pivots_in_blocks) return Outcome::needs_pivoting;
  if (exchanged && zero_pivot == size_) raise_growth();
  if (exchanged && !precision_.pivots_in_blocks) include_pivots();
  set_product(product_, magnitude_, growth_);
  set_product(sensitivity_, product_, magnitude_);

  // A block that needs its rows exchanged has no factors that every such solver shares.
  if (precision_.normwise || (exchanged && precision_.pivots_in_blocks)) {
    const Real normwise = magnitude_.rowwise().sum().maxCoeff() * pivoted_growth *
                          magnitude_.colwise().sum().maxCoeff();
    if (precision_.normwise || zero_pivot < size_ || sensitivity_.maxCoeff() > normwise) {
      growth_.setConstant(pivoted_growth);
      sensitivity_.setConstant(normwise);
    }
  }
  if (has_adjugate) allow_for_adjugate(block);
  return Outcome::regular;
}

bool PivotBlock::determinant_fits() const {
  return permanent_ < precision_.largest &&
         determinant_ * precision_.unit_roundoff > precision_.smallest_normal;
}

Index PivotBlock::factor(const Block& block, bool pivoting) {
  lu_ = block;
  std::iota(order_.begin(), order_.end(), 0);
  for (Index k = 0; k < size_; ++k) {
    const Index rest = size_ - k - 1;
    Index below = 0;
    if (pivoting) lu_.col(k).tail(rest + 1).cwiseAbs().maxCoeff(&below);
    if (below > 0) {
      lu_.row(k).swap(lu_.row(k + below));
      std::swap(order_[k], order_[k + below]);
    }
    if (lu_(k, k) == 0) return k;
    for (Index i = k + 1; i < size_; ++i) {
      lu_(i, k) /= lu_(k, k);
      lu_.row(i).tail(rest) -= lu_(i, k) * lu_.row(k).tail(rest);
    }
  }
  return size_;
}

void PivotBlock::raise_growth() {
  for (Index i = 0; i < size_; ++i) {
    for (Index j = 0; j < size_; ++j) {
      Real sum = i <= j ? std::abs(lu_(i, j)) : 0;
      for (Index k = 0; k < i && k <= j; ++k) sum += std::abs(lu_(i, k) * lu_(k, j));
      growth_(order_[i], j) = std::max(growth_(order_[i], j), sum);
    }
  }
}

void PivotBlock::include_pivots() {
  for (Index k = 0; k < size_; ++k) pivots_.include(static_cast<double>(lu_(k, k)));
}

void PivotBlock::form_inverse() {
  for (Index j = 0; j < size_; ++j) {
    auto x = inverse_.col(j);
    for (Index i = 0; i < size_; ++i) {
      x(i) = (order_[i] == j ? 1 : 0) - lu_.row(i).head(i).dot(x.head(i));
    }
    for (Index i = size_ - 1; i >= 0; --i) {
      const Index rest = size_ - i - 1;
      x(i) = (x(i) - lu_.row(i).tail(rest).dot(x.tail(rest))) / lu_(i, i);
    }
  }
}

void PivotBlock::allow_for_adjugate(const Block& block) {
  const unsigned every = (1U << size_) - 1;
  permanent_ = permanent(block, every, every);
  for (Index i = 0; i < size_; ++i) {
    for (Index j = 0; j < size_; ++j) {
      const Real cofactor = permanent(block, every & ~(1U << j), every & ~(1U << i));
      sensitivity_(i, j) = std::max(
          sensitivity_(i, j), std::max(cofactor, magnitude_(i, j) * permanent_) / determinant_);
    }
  }
}

}  // namespace warpcheck::reference
