#pragma once

#include "arithmetic.hpp"

namespace warpcheck::reference {

/// Dense blocks of one shape in one allocation. A block vector has one column.
template <class Scalar>
class BlocksOf {
 public:
  using Entries = Eigen::Array<Scalar, Eigen::Dynamic, 1>;

  /// All zero.
  BlocksOf(Index count, Index rows, Index cols)
      : rows_(rows), cols_(cols), entries_(Entries::Zero(count * rows * cols)) {}

  template <class Other>
  explicit BlocksOf(const BlocksOf<Other>& other)
      : rows_(other.rows()),
        cols_(other.cols()),
        entries_(other.entries().template cast<Scalar>()) {}

  Eigen::Map<MatrixOf<Scalar>> operator[](Index k) {
    return {entries_.data() + k * rows_ * cols_, rows_, cols_};
  }
  Eigen::Map<const MatrixOf<Scalar>> operator[](Index k) const {
    return {entries_.data() + k * rows_ * cols_, rows_, cols_};
  }

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  Entries& entries() { return entries_; }
  const Entries& entries() const { return entries_; }

 private:
  Index rows_;
  Index cols_;
  Entries entries_;
};

using Blocks = BlocksOf<Real>;
using Block = Eigen::Map<Matrix>;

/// Errors need few digits, and a product in double costs a fraction of one in long double.
using ErrorBlocks = BlocksOf<double>;
using ErrorMatrix = MatrixOf<double>;

/// The magnitude of each entry, plus `floor`.
inline ErrorBlocks magnitudes(const Blocks& blocks, double floor = 0) {
  ErrorBlocks result(blocks);
  result.entries() = result.entries().abs() + floor;
  return result;
}

/// One view for all dense types, so that Eigen's product is compiled once for each scalar.
template <class Dense>
auto view(const Dense& dense) {
  return Eigen::Map<const MatrixOf<typename Dense::Scalar>>(dense.data(), dense.rows(),
                                                            dense.cols());
}

/// sum += a b. `sum` overlaps neither factor.
template <class Sum, class A, class B>
void add_product(Sum&& sum, const A& a, const B& b) {
  Eigen::Map<MatrixOf<typename A::Scalar>>(sum.data(), sum.rows(), sum.cols()).noalias() +=
      view(a).lazyProduct(view(b));
}

/// product = a b, likewise. `product` has its size already.
template <class Product, class A, class B>
void set_product(Product&& product, const A& a, const B& b) {
  Eigen::Map<MatrixOf<typename A::Scalar>>(product.data(), product.rows(), product.cols())
      .noalias() = view(a).lazyProduct(view(b));
}

}  // namespace warpcheck::reference
