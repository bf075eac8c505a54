// A batched tridiagonal solver and its subject. Put your own kernel in its place, and run
// `warpcheck check` on it.

#include <new>

#include <warpcheck/warpcheck.hpp>

namespace {

// The Thomas algorithm. One thread solves one system, and keeps the eliminated upper diagonal in
// `ratio`.
__global__ void solve(int n, int batch, int stride, const double* lower, const double* diag,
                      const double* upper, const double* rhs, double* ratio, double* x) {
  const size_t system = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (system >= batch) return;
  const size_t first = system * stride;
  const size_t last = first + n - 1;

  double last_ratio = 0;
  double last_x = 0;
  for (size_t i = first; i <= last; ++i) {
    const double pivot = diag[i] - lower[i] * last_ratio;
    ratio[i] = last_ratio = upper[i] / pivot;
    x[i] = last_x = (rhs[i] - lower[i] * last_x) / pivot;
  }
  for (size_t i = last; i > first; --i) x[i - 1] -= ratio[i - 1] * x[i];
}

// The harness synchronizes and collects CUDA errors afterwards.
void launch(const warpcheck::TridiagonalArguments<double>& a) {
  constexpr int threads = 128;
  double* ratio = nullptr;
  if (cudaMalloc(&ratio, sizeof(double) * a.batch * a.stride) != cudaSuccess)
    throw std::bad_alloc();
  solve<<<(a.batch - 1) / threads + 1, threads, 0, a.stream>>>(a.n, a.batch, a.stride, a.lower,
                                                               a.diag, a.upper, a.rhs, ratio, a.x);
  cudaFree(ratio);
}

// Calls before .run narrow the contract, as .sizes(2, 512) and .power_of_two_sizes() do, or widen
// it, as .any_stride() does. <warpcheck/tridiagonal.hpp> and the header that it includes list them.
const auto my_tridiagonal = warpcheck::tridiagonal<double>("my_tridiagonal").run(launch);

}  // namespace
