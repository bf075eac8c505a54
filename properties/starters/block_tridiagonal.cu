// A batched block tridiagonal solver and its subject. Put your own kernel in its place, and run
// `warpcheck check` on it.

#include <new>

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::BlockTridiagonalArguments<double>;
constexpr int largest_block = 8;

// The block Thomas algorithm, for row-major blocks of m x m. One thread block solves one system,
// and thread r has row r of each block. Gauss-Jordan elimination turns [pivot | upper | rhs] into
// [I | ratio | x].
__global__ void solve(Arguments a, double* ratio) {
  __shared__ double rows[largest_block][2 * largest_block + 1];
  const size_t m = a.n_var;
  const size_t r = threadIdx.x;
  const size_t first = size_t{blockIdx.x} * a.stride;
  const size_t last = first + a.n - 1;
  double* const row = rows[r];

  for (size_t i = first; i <= last; ++i) {
    const size_t own = (i * m + r) * m;
    for (size_t c = 0; c < m; ++c) row[c] = a.diag[own + c], row[m + c] = a.upper[own + c];
    row[2 * m] = a.rhs[i * m + r];
    for (size_t k = 0; i > first && k < m; ++k) {
      const size_t above = (i - 1) * m + k;
      for (size_t c = 0; c < m; ++c) row[c] -= a.lower[own + k] * ratio[above * m + c];
      row[2 * m] -= a.lower[own + k] * a.x[above];
    }
    for (size_t k = 0; k < m; ++k) {
      __syncthreads();
      const double multiple = row[k] / rows[k][k];
      for (size_t c = k + 1; r != k && c <= 2 * m; ++c) row[c] -= multiple * rows[k][c];
    }
    for (size_t c = 0; c < m; ++c) ratio[own + c] = row[m + c] / row[r];
    a.x[i * m + r] = row[2 * m] / row[r];
    __syncthreads();
  }
  for (size_t i = last; i > first; --i) {
    const size_t own = (i - 1) * m + r;
    for (size_t c = 0; c < m; ++c) a.x[own] -= ratio[own * m + c] * a.x[i * m + c];
    __syncthreads();
  }
}

// The harness synchronizes and collects CUDA errors afterwards.
void launch(const Arguments& a) {
  double* ratio = nullptr;
  if (cudaMalloc(&ratio, sizeof(double) * a.batch * a.stride * a.n_var * a.n_var) != cudaSuccess)
    throw std::bad_alloc();
  solve<<<a.batch, a.n_var, 0, a.stream>>>(a, ratio);
  cudaFree(ratio);
}

// Calls before .run narrow the contract, as .block_sizes does, or widen it, as .any_stride() does.
// <warpcheck/tridiagonal.hpp> and the headers that it includes list them.
const auto my_block_tridiagonal = warpcheck::block_tridiagonal<double>("my_block_tridiagonal")
                                      .block_sizes(1, largest_block)
                                      .run(launch);

}  // namespace
