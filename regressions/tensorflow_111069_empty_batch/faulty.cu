// An empty batch is a valid request with nothing to do. The grid that is computed from it has no
// blocks, and CUDA rejects that launch.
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

void launch(const Arguments& a) {
  // FAULT: batch == 0 must return here too.
  if (a.n == 0) return;
  solve<<<(a.batch + 127) / 128, 128>>>(a);
}

const auto subject = warpcheck::tridiagonal<double>("tensorflow_111069_empty_batch")
                         .sizes(1, max_n)
                         .empty_problems()
                         .run(launch);

}  // namespace
