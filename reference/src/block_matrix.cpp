#include <warpcheck/reference/block_matrix.hpp>

#include <algorithm>
#include <stdexcept>
#include <string>

#include "arithmetic.hpp"

namespace warpcheck::reference {

template <class V>
void require_consistent(const BlockMatrixOf<V>& matrix) {
  if (matrix.n_var < 1 || matrix.n_eqn < 1) {
    throw std::invalid_argument("n_var and n_eqn must be at least 1");
  }
  if (matrix.row_ptr.empty() || matrix.row_ptr.front() != 0 ||
      !std::ranges::is_sorted(matrix.row_ptr)) {
    throw std::invalid_argument("row_ptr must start at 0 and never decrease");
  }
  require_length("col_ind", matrix.col_ind, matrix.row_ptr.back());
  require_length("values", matrix.values, matrix.blocks() * matrix.block_area());
  for (const std::int64_t column : matrix.col_ind) {
    if (column < 0 || column >= matrix.block_cols) {
      throw std::invalid_argument("col_ind holds " + std::to_string(column) +
                                  ", but block_cols is " + std::to_string(matrix.block_cols));
    }
  }
}

template void require_consistent(const BlockMatrixOf<double>&);
template void require_consistent(const BlockMatrixOf<Complex>&);

}  // namespace warpcheck::reference
