// The search for the diagonal stops somewhere in every row, and whatever it stops at becomes the
// pivot. Assembly drops a diagonal entry that happens to be zero, so such matrices do occur.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::Ilu0Arguments<double, int>;

__device__ int find(const Arguments& a, int row, int column) {
  for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) {
    if (a.col_ind[k] == column) return k;
  }
  return -1;
}

__device__ int diagonal_of(const Arguments& a, int row) {
  int k = a.row_ptr[row];
  while (k + 1 < a.row_ptr[row + 1] && a.col_ind[k] < row) ++k;
  // FAULT: unless col_ind[k] is row, the row must be reported to the host, which must throw.
  return k;
}

// One thread factors the matrix into `lu`, row by row, and solves with L as it goes; then with U.
__global__ void factor_and_solve(Arguments a, double* lu) {
  for (int k = 0; k < a.blocks; ++k) lu[k] = a.values[k];
  for (int row = 0; row < a.block_rows; ++row) {
    const int diagonal = diagonal_of(a, row);
    a.x[row] = a.rhs[row];
    for (int k = a.row_ptr[row]; k < diagonal; ++k) {
      lu[k] /= lu[diagonal_of(a, a.col_ind[k])];
      for (int j = k + 1; j < a.row_ptr[row + 1]; ++j) {
        if (const int above = find(a, a.col_ind[k], a.col_ind[j]); above >= 0) {
          lu[j] -= lu[k] * lu[above];
        }
      }
      a.x[row] -= lu[k] * a.x[a.col_ind[k]];
    }
  }
  for (int row = a.block_rows - 1; row >= 0; --row) {
    const int diagonal = diagonal_of(a, row);
    for (int k = diagonal + 1; k < a.row_ptr[row + 1]; ++k) a.x[row] -= lu[k] * a.x[a.col_ind[k]];
    a.x[row] /= lu[diagonal];
  }
}

void launch(const Arguments& a) {
  double* lu = nullptr;
  cudaMalloc(&lu, a.blocks * sizeof(double));
  factor_and_solve<<<1, 1>>>(a, lu);
  cudaFree(lu);
}

const auto subject = warpcheck::ilu0<double>("ginkgo_456_missing_diagonal")
                         .block_sizes(1, 1)
                         .refuses_missing_diagonal()
                         .run(launch);

}  // namespace
