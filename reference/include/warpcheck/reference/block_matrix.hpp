#pragma once

#include <cstdint>
#include <vector>

namespace warpcheck::reference {

/// Block CSR: zero-based, with row-major blocks of n_var rows by n_eqn columns. The columns of a
/// row are distinct, and in any order.
struct BlockMatrix {
  std::int64_t block_cols = 0;
  std::int64_t n_var = 1;
  std::int64_t n_eqn = 1;
  std::vector<std::int64_t> row_ptr{0};
  std::vector<std::int64_t> col_ind;
  std::vector<double> values;

  std::int64_t block_rows() const { return static_cast<std::int64_t>(row_ptr.size()) - 1; }
  std::int64_t blocks() const { return static_cast<std::int64_t>(col_ind.size()); }
  std::int64_t block_area() const { return n_var * n_eqn; }
};

/// Throws std::invalid_argument, naming the field, unless the arrays fit the shape and each other.
void require_consistent(const BlockMatrix& matrix);

}  // namespace warpcheck::reference
