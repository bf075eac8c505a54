// The snippets of contracts.md: a COO matrix, and a sparse result.

#include <algorithm>

#include <warpcheck/warpcheck.hpp>

namespace {

const auto coo_product = warpcheck::spmv<double>("coo_product")
                             .stored_as(warpcheck::coo)
                             .block_sizes(1, 1)
                             .accepts(warpcheck::Memory::pageable)
                             .run([](const auto& a) {
                               std::fill_n(a.y, a.block_rows, 0);
                               for (int k = 0; k < a.blocks; ++k)
                                 a.y[a.row_ind[k]] += a.values[k] * a.x[a.col_ind[k]];
                             });

void transpose(const warpcheck::TransposeArguments<double, int>& a) {
  const auto c = a.result(a.blocks);
  int next = 0;
  for (int column = 0; column < a.block_cols; ++column) {
    c.row_ptr[column] = next;
    for (int row = 0; row < a.block_rows; ++row) {
      for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) {
        if (a.col_ind[k] == column) c.col_ind[next] = row, c.values[next++] = a.values[k];
      }
    }
  }
  c.row_ptr[a.block_cols] = next;
}

const auto slow_transpose = warpcheck::transpose<double>("slow_transpose")
                                .block_sizes(1, 1)
                                .sizes(1, 20)
                                .square_matrices()
                                .accepts(warpcheck::Memory::pageable)
                                .run(transpose);

}  // namespace
