// A launch that names no stream goes to the default one, which does not wait for a non-blocking
// stream. A test that synchronizes before the call never has anything in flight to overtake.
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

// FAULT: the launch belongs in a.stream.
void launch(const Arguments& a) { solve<<<(a.batch + 127) / 128, 128>>>(a); }

const auto subject =
    warpcheck::tridiagonal<double>("jax_wrong_stream").sizes(1, max_n).any_stream().run(launch);

}  // namespace
