// What the code for every kind of operand asks of matrices.
#pragma once

#include <span>

#include "model/operation.hpp"

namespace warpcheck {

inline std::span<const int64_t> columns_of(const BlockMatrix& a, int64_t row) {
  return std::span(a.col_ind).subspan(a.row_ptr[row], a.row_ptr[row + 1] - a.row_ptr[row]);
}

/// Of square blocks that lie one after another.
BlockMatrix block_diagonal(Vector blocks, int64_t side);

bool has_sorted_columns(const Problem& problem, const Operand& matrix);
/// Halo columns aside.
bool has_symmetric_pattern(const BlockMatrix& a);
bool is_dominant(const BlockMatrix& a);

/// Whether an element lies on a diagonal that is drawn to dominate.
bool is_pivot(const Problem& problem, const Operand& array, int64_t index);

/// Adds up the blocks that share a place, and clears the flag "duplicate_entries". Gives the most
/// by which that has made a number smaller than its terms.
double sum_duplicates(Problem& problem);

/// Reorders the blocks of each row: `reorder(first, last)` is given their numbers.
void reorder_rows(Problem& problem, const Operand& matrix,
                  const std::function<void(Indices::iterator, Indices::iterator)>& reorder);

/// Where the element that is `index` among row-major blocks of that shape lies in column-major
/// ones.
inline int64_t column_major_index(int64_t index, int64_t n_var, int64_t n_eqn) {
  const int64_t within = index % (n_var * n_eqn);
  return index - within + within % n_eqn * n_var + within / n_eqn;
}

template <class T>
std::vector<T> with_blocks_transposed(const std::vector<T>& blocks, int64_t n_var, int64_t n_eqn,
                                      int64_t width = 1) {
  std::vector<T> transposed(blocks.size());
  for (int64_t i = 0; i < std::ssize(blocks); ++i)
    transposed[column_major_index(i / width, n_var, n_eqn) * width + i % width] = blocks[i];
  return transposed;
}

/// The elements of an array, which may be pairs, in the subject's order of blocks; or the other
/// way.
template <class T>
std::vector<T> in_stored_order(const Problem& problem, const Operand& array,
                               std::vector<T> elements, bool back = false) {
  if (!array.has("in_blocks") || !problem.flags.contains("column_major")) return elements;
  const int64_t n_var = problem.size(array.extents.end()[-2]);
  const int64_t n_eqn = problem.size(array.extents.back());
  const int64_t width = std::ssize(elements) > problem.length(array) ? 2 : 1;
  return with_blocks_transposed(elements, back ? n_eqn : n_var, back ? n_var : n_eqn, width);
}

/// The numbers of an array as a subject has them: complex ones in pairs.
Vector with_imaginary_parts(const Problem& problem, const Operand& array);

}  // namespace warpcheck
