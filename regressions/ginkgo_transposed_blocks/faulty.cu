// The matrix stores its blocks column by column, and the kernel reads them row by row. Tests whose
// blocks are symmetric cannot tell.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;

// One thread block per block row, and one thread per row of it.
__global__ void multiply(Arguments a) {
  const int row = blockIdx.x, i = threadIdx.x, n = a.n_var;
  double sum = 0;
  for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) {
    const double* block = a.values + k * n * n;
    // FAULT: entry (i, j) is at j * n + i.
    for (int j = 0; j < n; ++j) sum += block[i * n + j] * a.x[a.col_ind[k] * n + j];
  }
  a.y[row * n + i] = sum;
}

void launch(const Arguments& a) { multiply<<<a.block_rows, a.n_var>>>(a); }

const auto subject = warpcheck::spmv<double>("ginkgo_transposed_blocks")
                         .square_blocks()
                         .column_major_blocks()
                         .run(launch);

}  // namespace
