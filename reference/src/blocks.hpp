#pragma once

#include "arithmetic.hpp"

namespace warpcheck::reference {

using Block = Eigen::Map<Matrix>;
using ConstBlock = Eigen::Map<const Matrix>;

/// Dense blocks of one shape in one allocation, zero at first. A block vector has one column.
class Blocks {
 public:
  Blocks(Index count, Index rows, Index cols)
      : rows_(rows), cols_(cols), entries_(Array::Zero(count * rows * cols)) {}

  Block operator[](Index k) { return {entries_.data() + k * rows_ * cols_, rows_, cols_}; }
  ConstBlock operator[](Index k) const {
    return {entries_.data() + k * rows_ * cols_, rows_, cols_};
  }

  Array& entries() { return entries_; }
  const Array& entries() const { return entries_; }

  /// A copy with the magnitude of each entry, plus `floor`.
  Blocks magnitudes(Real floor = 0) const {
    Blocks result = *this;
    result.entries_ = entries_.abs() + floor;
    return result;
  }

 private:
  Index rows_;
  Index cols_;
  Array entries_;
};

/// sum += a b, for any of the dense types above. `sum` overlaps neither factor.
template <class Sum, class A, class B>
void add_product(Sum&& sum, const A& a, const B& b) {
  Block(sum.data(), sum.rows(), sum.cols()).noalias() +=
      ConstBlock(a.data(), a.rows(), a.cols())
          .lazyProduct(ConstBlock(b.data(), b.rows(), b.cols()));
}

/// product = a b, likewise. `product` has its size already.
template <class Product, class A, class B>
void set_product(Product&& product, const A& a, const B& b) {
  Block(product.data(), product.rows(), product.cols()).noalias() =
      ConstBlock(a.data(), a.rows(), a.cols())
          .lazyProduct(ConstBlock(b.data(), b.rows(), b.cols()));
}

}  // namespace warpcheck::reference
