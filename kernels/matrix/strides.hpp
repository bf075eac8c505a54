#pragma once

#include <warpcheck/kernels/block_matrix.hpp>

namespace warpcheck::kernels {

/// Between the rows, and between the columns, of a block.
struct Strides {
  int row;
  int column;

  static Strides of(const BlockShape& shape) {
    return shape.layout == BlockLayout::row_major ? Strides{static_cast<int>(shape.n_eqn), 1}
                                                  : Strides{1, static_cast<int>(shape.n_var)};
  }

  Strides transposed() const { return {column, row}; }
};

}  // namespace warpcheck::kernels
