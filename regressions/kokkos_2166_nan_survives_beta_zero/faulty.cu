// With beta = 0 the caller need not initialize y, so it may hold NaN, and zero times NaN is NaN.
// Fresh memory is usually zero, which hides this until the allocator reuses some.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;

// One thread per row.
__global__ void multiply(Arguments a) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.block_rows) return;
  double sum = 0;
  for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) sum += a.values[k] * a.x[a.col_ind[k]];
  // FAULT: when beta is 0, y must not be read.
  a.y[row] = a.alpha * sum + a.beta * a.y[row];
}

void launch(const Arguments& a) { multiply<<<(a.block_rows + 127) / 128, 128>>>(a); }

const auto subject = warpcheck::spmv<double>("kokkos_2166_nan_survives_beta_zero")
                         .block_sizes(1, 1)
                         .alpha_beta()
                         .run(launch);

}  // namespace
