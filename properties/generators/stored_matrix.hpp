// A block matrix as a subject is given it.
#pragma once

#include <optional>
#include <span>
#include <string>

#include <warpcheck/reference/block_matrix.hpp>

#include "generators/vectors.hpp"
#include "model/operation.hpp"

namespace warpcheck {

using reference::BlockMatrix;

/// How a matrix is stored, which does not change what it means.
struct BlockLayout {
  bool one_based = false;
  bool column_major = false;
  /// Filler: this many block rows and columns come first. Each of those rows holds
  /// `leading_row_length` zero blocks or, if that is 0, the identity block.
  int64_t leading_rows = 0;
  int64_t leading_row_length = 0;

  int64_t leading_blocks() const { return leading_rows * std::max<int64_t>(leading_row_length, 1); }
};

/// Rounds the values, and changes the layout where the contract fixes it.
void fit(BlockMatrix& a, BlockLayout& layout, const Contract& contract);

/// Outside the contract, or a demand that depends on the order of the columns.
Expectation expect_of(const BlockMatrix& a, const BlockLayout& layout, const Contract& contract);

/// The sizes, "row_ptr", "col_ind" and "values".
Arguments arguments_of(const BlockMatrix& a, const BlockLayout& layout, const Contract& contract);

std::vector<InvalidArgument> invalid_arguments_of(const BlockMatrix& a, const BlockLayout& layout);

/// Where the entry that is `index` in row-major blocks is stored.
int64_t stored_index(const BlockMatrix& a, const BlockLayout& layout, int64_t index);
Vector stored_values(const BlockMatrix& a, const BlockLayout& layout);

/// "5x5 blocks, row_ptr = [0, 2], col_ind = [0, 1]".
std::string describe_pattern(const BlockMatrix& a, const BlockLayout& layout);

/// The fields of the case file. `square` leaves out n_eqn and block_cols.
void write_stored(FieldWriter& fields, const BlockMatrix& a, const BlockLayout& layout,
                  bool square);
void read_stored(FieldReader& fields, BlockMatrix& a, BlockLayout& layout, bool square);

inline Extents extents_of(const BlockMatrix& a) {
  return {"block rows", a.block_rows(), a.n_var, a.n_eqn};
}

inline std::span<const int64_t> columns_of(const BlockMatrix& a, int64_t row) {
  return std::span(a.col_ind).subspan(a.row_ptr[row], a.row_ptr[row + 1] - a.row_ptr[row]);
}

}  // namespace warpcheck
