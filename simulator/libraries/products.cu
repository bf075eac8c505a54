#include "kernels.hpp"
#include "pattern.cuh"

namespace warpcheck::models {

__global__ void multiply_by_rows(Scalar alpha, Sparse a, Dense b, Scalar beta, Dense c) {
  const int64_t row = thread_number() % c.rows;
  const int64_t col = thread_number() / c.rows;
  if (col >= c.cols) return;
  const auto product = [&] {
    double sum = 0;
    for_each_in_row(a, row, [&](int64_t k, int64_t at) { sum += a.values[at] * b(k, col); });
    return sum;
  };
  c.set(row, col, times(alpha.get(), product) + times(beta.get(), [&] { return c(row, col); }));
}

__global__ void multiply_by_entries(Scalar alpha, Sparse a, Dense b, Scalar beta, Dense c) {
  const int64_t col = thread_number();
  if (col >= c.cols) return;
  for (int64_t row = 0; row < c.rows; ++row) {
    c.set(row, col, times(beta.get(), [&] { return c(row, col); }));
  }
  if (alpha.get() == 0) return;
  for_each_entry(a, [&](int64_t i, int64_t j, int64_t at) {
    const int64_t row = a.is_transposed ? j : i;
    c.set(row, col, c(row, col) + alpha.get() * a.values[at] * b(a.is_transposed ? i : j, col));
  });
}

static __device__ void check_order(const Sparse& a) {
  for (int64_t row = 0; row < a.block_rows; ++row) {
    const Blocks blocks = blocks_of(a, row);
    for (int64_t at = blocks.begin + 1; at < blocks.end; ++at) {
      if (a.col_ind[at] < a.col_ind[at - 1])
        printf("the columns of row %ld of matrix %c do not ascend", row + a.base, a.letter);
    }
  }
}

__global__ void count_terms(Sparse a, Sparse b, int64_t* count) {
  check_order(a);
  check_order(b);
  int64_t terms = 0;
  for_each_entry(a, [&](int64_t /*row*/, int64_t k, int64_t /*at*/) {
    const Blocks row = blocks_of(b, k);
    terms += row.end - row.begin;
  });
  *count = terms;
}

/// Each term is added to its row, which is kept in the order of its columns.
__global__ void multiply_sparse(Sparse a, Sparse b, Sparse product) {
  int64_t end = 0;
  product.row_ptr.set(0, 0);
  for (int64_t row = 0; row < a.rows(); ++row) {
    const int64_t begin = end;
    const auto add = [&](int64_t column, double term) {
      int64_t at = end;
      while (at > begin && product.col_ind[at - 1] >= column) --at;
      if (at < end && product.col_ind[at] == column) {
        return product.values.set(at, product.values[at] + term);
      }
      for (int64_t later = end++; later > at; --later) {
        product.col_ind.set(later, product.col_ind[later - 1]);
        product.values.set(later, product.values[later - 1]);
      }
      product.col_ind.set(at, column);
      product.values.set(at, term);
    };
    for_each_in_row(a, row, [&](int64_t k, int64_t in_a) {
      for_each_in_row(b, k,
                      [&](int64_t j, int64_t in_b) { add(j, a.values[in_a] * b.values[in_b]); });
    });
    product.row_ptr.set(row + 1, end);
  }
}

__global__ void copy_sparse(Scalar alpha, Sparse from, Sparse to) {
  for (int64_t row = 0; row <= from.block_rows; ++row)
    to.row_ptr.set(row, from.row_ptr[row] + to.base);
  for (int64_t at = 0; at < from.blocks; ++at) {
    to.col_ind.set(at, from.col_ind[at] + to.base);
    to.values.set(at, alpha.get() * from.values[at]);
  }
}

/// A counting sort by column.
__global__ void transpose(Sparse a, Sparse transposed, int64_t* next) {
  for (int64_t column = 0; column < a.cols(); ++column) next[column] = 0;
  for_each_entry(a, [&](int64_t /*row*/, int64_t column, int64_t /*at*/) { ++next[column]; });
  int64_t start = 0;
  for (int64_t column = 0; column < a.cols(); ++column) {
    transposed.row_ptr.set(column, start + a.base);
    start += next[column];
    next[column] = start - next[column];
  }
  transposed.row_ptr.set(a.cols(), start + a.base);
  for_each_entry(a, [&](int64_t row, int64_t column, int64_t at) {
    const int64_t to = next[column]++;
    transposed.col_ind.set(to, row + a.base);
    if (transposed.values.data != nullptr) transposed.values.set(to, a.values[at]);
  });
}

__global__ void expand_rows(Sparse a, Indices row_ind) {
  for (int64_t row = 0; row < a.block_rows; ++row) {
    const Blocks blocks = blocks_of(a, row);
    for (int64_t at = blocks.begin; at < blocks.end; ++at) row_ind.set(at, row + a.base);
  }
}

__global__ void compress_rows(Sparse coo, Indices row_ptr) {
  int64_t next_row = 0;
  for (int64_t at = 0; at < coo.blocks; ++at) {
    const int64_t row = checked_index(coo, "row index", coo.row_ptr, at, coo.block_rows);
    if (row >= 0 && row + 1 < next_row) printf("row index %ld is less than the one before it", at);
    for (; next_row <= row; ++next_row) row_ptr.set(next_row, at + coo.base);
  }
  for (; next_row <= coo.block_rows; ++next_row) row_ptr.set(next_row, coo.blocks + coo.base);
}

}  // namespace warpcheck::models
