// Checks of a product's arguments, whoever computes it.
#pragma once

#include <algorithm>

#include <warpcheck/kernels/spmm.hpp>

#include "memory/arguments.hpp"

namespace warpcheck::kernels {

template <class T>
void require_apart(DeviceSpan<const T> values, DeviceSpan<const T> x, DeviceSpan<T> y) {
  if (overlap(x, y)) throw InvalidArgument("y overlaps x, but a product cannot work in place");
  if (overlap(values, y))
    throw InvalidArgument("y overlaps values, but a product cannot work in place");
}

template <class T>
void check_vectors(const BlockMatrixView<T>& a, DeviceSpan<const T> x, DeviceSpan<T> y,
                   bool transposed = false) {
  require_size("x", x.size(), transposed ? a.shape().rows() : a.shape().cols());
  require_size("y", y.size(), transposed ? a.shape().cols() : a.shape().rows());
  require_apart(a.values(), x, y);
}

/// The elements that the columns reach.
template <class T>
DeviceSpan<T> used_part(std::string_view name, const Columns<T>& dense, std::int64_t length) {
  require_range(sentence("the count of columns of ", name), dense.count, 0, INT32_MAX);
  require_range(sentence("ld", name), dense.leading_dimension, length,
                max_count / std::max<std::int64_t>(dense.count, 1));
  const std::size_t extent =
      dense.count == 0 || length == 0 ? 0 : (dense.count - 1) * dense.leading_dimension + length;
  require_room(name, dense.elements.size(), extent);
  return dense.elements.subspan(0, extent);
}

template <class T>
void check_columns(const BlockMatrixView<T>& a, const Columns<const T>& x, const Columns<T>& y) {
  require_range("the count of columns of y", y.count, x.count, x.count);
  require_apart(a.values(), used_part("x", x, a.shape().cols()),
                used_part("y", y, a.shape().rows()));
}

}  // namespace warpcheck::kernels
