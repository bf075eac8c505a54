// A sum in shared memory takes two steps, and the second reads what another warp writes in the
// first. Warps mostly keep pace with each other, so the result is wrong only now and then.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;
constexpr int n = 8;
constexpr int area = n * n;

// One thread block per block row. It takes two blocks at a time, with one thread per entry.
__global__ void multiply(Arguments a) {
  __shared__ double partial[2 * area];
  const int row = blockIdx.x, t = threadIdx.x;
  double sum = 0;
  for (int k = a.row_ptr[row] + t / area; k < a.row_ptr[row + 1]; k += 2) {
    sum += a.values[k * area + t % area] * a.x[a.col_ind[k] * n + t % n];
  }
  partial[t] = sum;
  __syncthreads();

  if (t < area) partial[t] += partial[t + area];
  // FAULT: __syncthreads() is missing here.
  if (t < n) {
    double total = 0;
    for (int j = 0; j < n; ++j) total += partial[t * n + j];
    a.y[row * n + t] = total;
  }
}

void launch(const Arguments& a) { multiply<<<a.block_rows, 2 * area>>>(a); }

const auto subject =
    warpcheck::spmv<double>("rocsparse_8x8_missing_barrier").block_sizes(n, n).run(launch);

}  // namespace
