// The interface takes an index base, and the code behind it has only ever been given 1. A
// zero-based matrix is then read one place too early, beginning before its arrays.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;

// One thread per row.
__global__ void multiply(Arguments a, int base) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.block_rows) return;
  double sum = 0;
  for (int k = a.row_ptr[row] - base; k < a.row_ptr[row + 1] - base; ++k) {
    sum += a.values[k] * a.x[a.col_ind[k] - base];
  }
  a.y[row] = sum;
}

// FAULT: the base is a.index_base.
void launch(const Arguments& a) { multiply<<<(a.block_rows + 127) / 128, 128>>>(a, 1); }

const auto subject = warpcheck::spmv<double>("cudajl_1214_index_base")
                         .block_sizes(1, 1)
                         .any_index_base()
                         .run(launch);

}  // namespace
