#include "operands/matrices.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace warpcheck {

BlockMatrix block_diagonal(Vector blocks, int64_t side) {
  const int64_t count = std::ssize(blocks) / (side * side);
  BlockMatrix a{count, side, side, Indices(count + 1), Indices(count), std::move(blocks)};
  std::iota(a.row_ptr.begin(), a.row_ptr.end(), 0);
  std::iota(a.col_ind.begin(), a.col_ind.end(), 0);
  return a;
}

bool has_sorted_columns(const Problem& problem, const Operand& matrix) {
  const Vector& rows = problem[matrix.field("row_ind")];
  const Vector& columns = problem[matrix.field("col_ind")];
  for (std::size_t k = 1; k < rows.size(); ++k) {
    if (rows[k] == rows[k - 1] && columns[k] < columns[k - 1]) return false;
  }
  return true;
}

bool has_symmetric_pattern(const BlockMatrix& a) {
  std::set<std::pair<int64_t, int64_t>> above;
  std::set<std::pair<int64_t, int64_t>> below;
  for (int64_t row = 0; row < a.block_rows(); ++row) {
    for (const int64_t column : columns_of(a, row)) {
      if (column > row && column < a.block_rows()) above.emplace(row, column);
      if (column < row) below.emplace(column, row);
    }
  }
  return above == below;
}

bool is_dominant(const BlockMatrix& a) {
  for (int64_t row = 0; row < a.block_rows() * a.n_var; ++row) {
    double excess = 0;
    for (int64_t block = a.row_ptr[row / a.n_var]; block < a.row_ptr[row / a.n_var + 1]; ++block) {
      for (int64_t j = 0; j < a.n_eqn; ++j) {
        const double size = std::abs(a.values[(block * a.n_var + row % a.n_var) * a.n_eqn + j]);
        excess += a.col_ind[block] * a.n_eqn + j == row ? size : -size;
      }
    }
    if (!(excess > 0)) return false;
  }
  return true;
}

void reorder_rows(Problem& problem, const Operand& matrix,
                  const std::function<void(Indices::iterator, Indices::iterator)>& reorder) {
  const Indices offsets = problem.row_ptr(matrix);
  Indices blocks(offsets.back());
  std::iota(blocks.begin(), blocks.end(), 0);
  for (std::size_t row = 1; row < offsets.size(); ++row)
    reorder(blocks.begin() + offsets[row - 1], blocks.begin() + offsets[row]);
  problem.select(matrix.field("blocks"), blocks);
}

}  // namespace warpcheck
