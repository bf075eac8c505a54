// One step gives each thread a row of a block, and the next a column. A thread that reads only what
// it wrote needs no barrier, but these read each other's.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::BlockTridiagonalArguments<double>;

// The block Thomas algorithm, with one thread block per system and one thread per row of a block.
// Gauss-Jordan elimination turns [pivot | upper | rhs] into [I | ratio | x], in shared memory.
template <bool Mended>
__global__ void solve(Arguments a, double* ratio) {
  extern __shared__ double rows[];
  const int m = a.n_var;
  const int width = 2 * m + 1;
  const int r = threadIdx.x;
  const int first = blockIdx.x * a.n;
  double* const row = rows + r * width;
  for (int i = first; i < first + a.n; ++i) {
    const int own = (i * m + r) * m;
    for (int c = 0; c < m; ++c) row[c] = a.diag[own + c], row[m + c] = a.upper[own + c];
    row[2 * m] = a.rhs[i * m + r];
    for (int k = 0; i > first && k < m; ++k) {
      const int above = (i - 1) * m + k;
      for (int c = 0; c < m; ++c) row[c] -= a.lower[own + k] * ratio[above * m + c];
      row[2 * m] -= a.lower[own + k] * a.x[above];
    }
    for (int k = 0; k < m; ++k) {
      __syncthreads();
      const double multiple = row[k] / rows[k * width + k];
      for (int c = k + 1; r != k && c < width; ++c) row[c] -= multiple * rows[k * width + c];
    }
    // FAULT: from here on a thread has a column, so all rows must be done.
    if (Mended) __syncthreads();
    for (int k = 0; k < m; ++k)
      ratio[(i * m + k) * m + r] = rows[k * width + m + r] / rows[k * width + k];
    a.x[i * m + r] = row[2 * m] / row[r];
    __syncthreads();
  }
  for (int i = first + a.n - 1; i > first; --i) {
    const int own = (i - 1) * m + r;
    for (int c = 0; c < m; ++c) a.x[own] -= ratio[own * m + c] * a.x[i * m + c];
    __syncthreads();
  }
}

template <bool Mended>
void launch(const Arguments& a) {
  const size_t block = sizeof(double) * a.n_var * a.n_var;
  double* ratio = nullptr;
  cudaMalloc(&ratio, block * a.batch * a.n);
  solve<Mended><<<a.batch, a.n_var, 3 * block>>>(a, ratio);
  cudaFree(ratio);
}

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::block_tridiagonal<double>(name).sizes(1, 100).run(launch<Mended>);
}

const auto faulty = declare<false>("trilinos_7738_missing_barrier");
const auto mended = declare<true>("trilinos_7738_missing_barrier_mended");

}  // namespace
