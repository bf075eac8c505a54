#pragma once

#include <complex>
#include <cstdint>
#include <vector>

namespace warpcheck::reference {

using Complex = std::complex<double>;

/// Block CSR: zero-based, with row-major blocks of n_var rows by n_eqn columns. The columns of a
/// row are in any order, and for a solver they are distinct.
template <class V>
struct BlockMatrixOf {
  std::int64_t block_cols = 0;
  std::int64_t n_var = 1;
  std::int64_t n_eqn = 1;
  std::vector<std::int64_t> row_ptr{0};
  std::vector<std::int64_t> col_ind;
  std::vector<V> values;

  std::int64_t block_rows() const { return static_cast<std::int64_t>(row_ptr.size()) - 1; }
  std::int64_t blocks() const { return static_cast<std::int64_t>(col_ind.size()); }
  std::int64_t block_area() const { return n_var * n_eqn; }
};

using BlockMatrix = BlockMatrixOf<double>;

/// Throws std::invalid_argument, naming the field, unless the arrays fit the shape and each other.
template <class V>
void require_consistent(const BlockMatrixOf<V>& matrix);

}  // namespace warpcheck::reference
