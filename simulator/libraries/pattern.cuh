// How kernels walk a sparse matrix. An index that is out of range is reported, and skipped.
#pragma once

#include <cstdio>

#include "operands.hpp"

namespace warpcheck::models {

__device__ inline int64_t thread_number() { return int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }

/// As in BLAS, a term with a factor of 0 is not read.
template <class Term>
__device__ double times(double factor, Term term) {
  return factor == 0 ? 0 : factor * term();
}

struct Blocks {
  int64_t begin = 0;
  int64_t end = 0;
};

__device__ inline Blocks blocks_of(const Sparse& a, int64_t block_row) {
  const Blocks row{a.row_ptr[block_row] - a.base, a.row_ptr[block_row + 1] - a.base};
  const bool leaves_entries_out =
      (block_row == 0 && row.begin != 0) || (block_row + 1 == a.block_rows && row.end != a.blocks);
  if (0 <= row.begin && row.begin <= row.end && row.end <= a.blocks &&
      !(a.offsets_span_all && leaves_entries_out))
    return row;
  printf("offsets %ld and %ld of matrix %c are %ld and %ld, but must ascend from %d to %ld",
         block_row, block_row + 1, a.letter, row.begin + a.base, row.end + a.base, a.base,
         a.blocks + a.base);
  return {};
}

/// From 0, or else -1.
__device__ inline int64_t checked_index(const Sparse& a, const char* what, Indices indices,
                                        int64_t at, int64_t count) {
  const int64_t index = indices[at] - a.base;
  if (0 <= index && index < count) return index;
  printf("%s %ld of matrix %c is %ld, but must be from %d to %ld", what, at, a.letter,
         index + a.base, a.base, count - 1 + a.base);
  return -1;
}

__device__ inline int64_t column_of(const Sparse& a, int64_t block) {
  return checked_index(a, "index", a.col_ind, block, a.block_cols);
}

__device__ inline int64_t place_of(const Sparse& a, int64_t block, int i, int j) {
  return block * a.n_var * a.n_eqn + (a.column_major ? j * a.n_var + i : i * a.n_eqn + j);
}

/// Calls `visit` with the column of each entry of a row, and its place among the values.
template <class Visit>
__device__ void for_each_in_row(const Sparse& a, int64_t row, Visit visit) {
  const Blocks blocks = blocks_of(a, row / a.n_var);
  const int i = static_cast<int>(row % a.n_var);
  for (int64_t block = blocks.begin; block < blocks.end; ++block) {
    const int64_t column = column_of(a, block);
    for (int j = 0; j < a.n_eqn && column >= 0; ++j) {
      visit(column * a.n_eqn + j, place_of(a, block, i, j));
    }
  }
}

/// The same for all entries, with the row first.
template <class Visit>
__device__ void for_each_entry(const Sparse& a, Visit visit) {
  for (int64_t at = 0; a.is_coo && at < a.blocks; ++at) {
    const int64_t row = checked_index(a, "row index", a.row_ptr, at, a.block_rows);
    const int64_t column = column_of(a, at);
    if (row >= 0 && column >= 0) visit(row, column, at);
  }
  for (int64_t row = 0; !a.is_coo && row < a.rows(); ++row) {
    for_each_in_row(a, row, [&](int64_t column, int64_t at) { visit(row, column, at); });
  }
}

}  // namespace warpcheck::models
