// A matrix with rows but no columns still has a product: each entry of y is an empty sum. A quick
// return for "empty" matrices leaves y as it was.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;

// One thread per row.
__global__ void multiply(Arguments a) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.block_rows) return;
  double sum = 0;
  for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) sum += a.values[k] * a.x[a.col_ind[k]];
  a.y[row] = sum;
}

void launch(const Arguments& a) {
  // FAULT: there is nothing to do only when there are no rows.
  if (a.block_rows == 0 || a.block_cols == 0) return;
  multiply<<<(a.block_rows + 127) / 128, 128>>>(a);
}

const auto subject = warpcheck::spmv<double>("rocsparse_246_no_columns")
                         .block_sizes(1, 1)
                         .empty_problems()
                         .run(launch);

}  // namespace
