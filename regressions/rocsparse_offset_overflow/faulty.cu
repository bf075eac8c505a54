// The number of blocks fits in an int, but the number of values need not. With 2x2 blocks the
// offset wraps at block 2^29, which takes a matrix of 10 GiB to reach.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<float, int>;

__device__ float row_times_x(const Arguments& a, int block, int i) {
  // FAULT: the product is taken in 32 bits.
  const float* values = a.values + block * (a.n_var * a.n_var);
  const float* x = a.x + std::int64_t{a.col_ind[block]} * a.n_var;
  float sum = 0;
  for (int j = 0; j < a.n_var; ++j) sum += values[i * a.n_var + j] * x[j];
  return sum;
}

// One thread block per block row, and one thread per row of it.
__global__ void multiply(Arguments a) {
  const std::int64_t row = blockIdx.x;
  const int i = threadIdx.x;
  float sum = 0;
  for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) sum += row_times_x(a, k, i);
  a.y[row * a.n_var + i] = sum;
}

void launch(const Arguments& a) { multiply<<<a.block_rows, a.n_var>>>(a); }

const auto subject =
    warpcheck::spmv<float>("rocsparse_offset_overflow").square_blocks().run(launch);

}  // namespace
