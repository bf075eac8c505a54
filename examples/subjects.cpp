// All that warpcheck needs to know about flow::BlockMatrix.

#include <warpcheck/warpcheck.hpp>

#include "block_matrix.hpp"

using flow::BlockMatrix;
using warpcheck::Memory;

const auto jacobian =
    warpcheck::spmv<double, int>("jacobian")
        .square_blocks()
        .accepts("row_ptr", Memory::pageable)
        .accepts("col_ind", Memory::pageable)
        .accepts("values", Memory::pageable)
        .set_up([](const auto& a) {
          BlockMatrix matrix(a.block_rows, a.n_var, a.row_ptr, a.col_ind);
          matrix.set_values(a.values);
          return matrix;
        })
        .update([](BlockMatrix& matrix, const auto& a) { matrix.set_values(a.values); })
        .apply([](const BlockMatrix& matrix, const auto& a) { matrix.multiply(a.x, a.y); });
