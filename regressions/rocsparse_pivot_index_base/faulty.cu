// The kernel counts rows from 0, and the caller from the index base. The row of a zero pivot leaves
// the library as it is.
#include <stdexcept>
#include <string>

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::Ilu0Arguments<double, int>;

// Rows, columns and places count from 0 here, and from 1 in the arrays.
__device__ int find(const Arguments& a, int row, int column) {
  for (int k = a.row_ptr[row] - 1; k < a.row_ptr[row + 1] - 1; ++k) {
    if (a.col_ind[k] - 1 == column) return k;
  }
  return -1;
}

// One thread factors the matrix into `lu`, row by row, and solves with L as it goes; then with U.
__global__ void factor_and_solve(Arguments a, double* lu, int* zero_pivot) {
  for (int k = 0; k < a.blocks; ++k) lu[k] = a.values[k];
  for (int row = 0; row < a.block_rows; ++row) {
    const int diagonal = find(a, row, row);
    a.x[row] = a.rhs[row];
    for (int k = a.row_ptr[row] - 1; k < diagonal; ++k) {
      const int above = a.col_ind[k] - 1;
      lu[k] /= lu[find(a, above, above)];
      for (int j = k + 1; j < a.row_ptr[row + 1] - 1; ++j) {
        if (const int i = find(a, above, a.col_ind[j] - 1); i >= 0) lu[j] -= lu[k] * lu[i];
      }
      a.x[row] -= lu[k] * a.x[above];
    }
    *zero_pivot = lu[diagonal] == 0 ? row : -1;
    if (*zero_pivot >= 0) return;
  }
  for (int row = a.block_rows - 1; row >= 0; --row) {
    const int diagonal = find(a, row, row);
    for (int k = diagonal + 1; k < a.row_ptr[row + 1] - 1; ++k)
      a.x[row] -= lu[k] * a.x[a.col_ind[k] - 1];
    a.x[row] /= lu[diagonal];
  }
}

template <bool Mended>
void launch(const Arguments& a) {
  double* lu = nullptr;
  int* zero_pivot = nullptr;
  cudaMalloc(&lu, a.blocks * sizeof(double));
  cudaMalloc(&zero_pivot, sizeof(int));
  factor_and_solve<<<1, 1>>>(a, lu, zero_pivot);
  int row = -1;
  cudaMemcpy(&row, zero_pivot, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(lu);
  cudaFree(zero_pivot);
  // FAULT: the index base is not added.
  if (row >= 0)
    throw std::domain_error("zero pivot in row " + std::to_string(Mended ? row + 1 : row));
}

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::ilu0<double>(name)
      .block_sizes(1, 1)
      .sizes(1, 100)
      .one_based()
      .refuses_zero_pivot()
      .names_rows_from_index_base()
      .run(launch<Mended>);
}

const auto faulty = declare<false>("rocsparse_pivot_index_base");
const auto mended = declare<true>("rocsparse_pivot_index_base_mended");

}  // namespace
