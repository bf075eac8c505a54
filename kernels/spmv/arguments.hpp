// Checks of a product's arguments, whoever computes it.
#pragma once

#include <warpcheck/kernels/block_matrix.hpp>

#include "memory/arguments.hpp"

namespace warpcheck::kernels {

template <class T>
void check_vectors(const BlockMatrixView<T>& a, DeviceSpan<const T> x, DeviceSpan<T> y) {
  require_size("x", x.size(), a.shape().cols());
  require_size("y", y.size(), a.shape().rows());
  if (overlap(x, y)) throw InvalidArgument("y overlaps x, but spmv cannot work in place");
  if (overlap(a.values(), y)) {
    throw InvalidArgument("y overlaps values, but spmv cannot work in place");
  }
}

}  // namespace warpcheck::kernels
