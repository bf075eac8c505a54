// A wrapper promises every n, and hands them all to a routine that starts at 3, as cuSPARSE's
// tridiagonal solvers do. Systems of one or two equations come up at the coarse end of a grid.
#include <stdexcept>

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::TridiagonalArguments<double>;
constexpr int max_n = 64;

// One thread per system, by the Thomas algorithm.
__global__ void solve(Arguments a) {
  const int system = blockIdx.x * blockDim.x + threadIdx.x;
  if (system >= a.batch) return;
  const int first = system * a.stride;
  double* x = a.x + first;
  double ratio[max_n];
  double pivot = a.diag[first];
  x[0] = a.rhs[first] / pivot;
  for (int i = 1; i < a.n; ++i) {
    const int k = first + i;
    ratio[i - 1] = a.upper[k - 1] / pivot;
    pivot = a.diag[k] - a.lower[k] * ratio[i - 1];
    x[i] = (a.rhs[k] - a.lower[k] * x[i - 1]) / pivot;
  }
  for (int i = a.n - 2; i >= 0; --i) x[i] -= ratio[i] * x[i + 1];
}

/// Stands for a vendor's routine, with the limit that it documents.
void library_solve(const Arguments& a) {
  if (a.n < 3) throw std::invalid_argument("n must be at least 3");
  solve<<<(a.batch + 127) / 128, 128>>>(a);
}

// FAULT: n = 1 and n = 2 need a route of their own.
void launch(const Arguments& a) { library_solve(a); }

const auto subject =
    warpcheck::tridiagonal<double>("jax_small_systems").sizes(1, max_n).run(launch);

}  // namespace
