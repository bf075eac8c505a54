// The thread block is rounded up to a tile of 16 rows, and every thread loads an entry. What the
// surplus threads load is never used, so the result is right until the read crosses into an
// unmapped page.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;
constexpr int tile_size = 16;

// One thread block per block row. Its threads stage each block in shared memory, and the first
// n_var of them multiply a row each.
__global__ void multiply(Arguments a) {
  __shared__ double tile[tile_size * tile_size];
  const int row = blockIdx.x, t = threadIdx.x, area = a.n_var * a.n_eqn;
  double sum = 0;
  for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) {
    // FAULT: only threads below `area` have an entry to load.
    tile[t] = a.values[k * area + t];
    __syncthreads();
    if (t < a.n_var) {
      const double* x = a.x + a.col_ind[k] * a.n_eqn;
      for (int j = 0; j < a.n_eqn; ++j) sum += tile[t * a.n_eqn + j] * x[j];
    }
    __syncthreads();
  }
  if (t < a.n_var) a.y[row * a.n_var + t] = sum;
}

void launch(const Arguments& a) { multiply<<<a.block_rows, tile_size * a.n_eqn>>>(a); }

const auto subject =
    warpcheck::spmv<double>("rocsparse_7010_surplus_threads").block_sizes(1, tile_size).run(launch);

}  // namespace
