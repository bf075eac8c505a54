// The kernel takes the entries before the diagonal for L, and those after it for U. Writing the
// matrix to a file and reading it back sorts it, so the fault vanishes from the bug report.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::Ilu0Arguments<double, int>;

__device__ int find(const Arguments& a, int row, int column) {
  for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) {
    if (a.col_ind[k] == column) return k;
  }
  return -1;
}

// One thread factors the matrix into `lu`, row by row, and solves with L as it goes; then with U.
__global__ void factor_and_solve(Arguments a, double* lu) {
  for (int k = 0; k < a.blocks; ++k) lu[k] = a.values[k];
  for (int row = 0; row < a.block_rows; ++row) {
    a.x[row] = a.rhs[row];
    for (int k = a.row_ptr[row]; a.col_ind[k] < row; ++k) {
      lu[k] /= lu[find(a, a.col_ind[k], a.col_ind[k])];
      for (int j = k + 1; j < a.row_ptr[row + 1]; ++j) {
        if (const int above = find(a, a.col_ind[k], a.col_ind[j]); above >= 0) {
          lu[j] -= lu[k] * lu[above];
        }
      }
      a.x[row] -= lu[k] * a.x[a.col_ind[k]];
    }
  }
  for (int row = a.block_rows - 1; row >= 0; --row) {
    int k = a.row_ptr[row + 1] - 1;
    for (; a.col_ind[k] > row; --k) a.x[row] -= lu[k] * a.x[a.col_ind[k]];
    a.x[row] /= lu[k];
  }
}

void launch(const Arguments& a) {
  // FAULT: nothing checks that the columns of each row ascend.
  double* lu = nullptr;
  cudaMalloc(&lu, a.blocks * sizeof(double));
  factor_and_solve<<<1, 1>>>(a, lu);
  cudaFree(lu);
}

const auto subject = warpcheck::ilu0<double>("ginkgo_633_unsorted_columns")
                         .block_sizes(1, 1)
                         .may_refuse_unsorted_columns()
                         .run(launch);

}  // namespace
