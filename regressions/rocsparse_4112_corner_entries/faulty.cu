// lower[0] and upper[n-1] lie outside the matrix, and callers leave anything there. Multiplying
// them by zero saves a special case, and ignores every value but NaN and infinity.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::TridiagonalArguments<double>;
constexpr int max_n = 64;

// One thread per system, by the Thomas algorithm.
__global__ void solve(Arguments a) {
  const int system = blockIdx.x * blockDim.x + threadIdx.x;
  if (system >= a.batch) return;
  const int first = system * a.stride;
  double ratio[max_n];
  double last_ratio = 0, last_x = 0;
  for (int i = 0; i < a.n; ++i) {
    const int k = first + i;
    // FAULT: the two corners must not enter the arithmetic.
    const double lower = a.lower[k], upper = a.upper[k];
    const double pivot = a.diag[k] - lower * last_ratio;
    last_ratio = ratio[i] = upper / pivot;
    last_x = a.x[k] = (a.rhs[k] - lower * last_x) / pivot;
  }
  last_x = 0;
  for (int i = a.n - 1; i >= 0; --i) last_x = a.x[first + i] -= ratio[i] * last_x;
}

void launch(const Arguments& a) { solve<<<(a.batch + 127) / 128, 128>>>(a); }

const auto subject = warpcheck::tridiagonal<double>("rocsparse_4112_corner_entries")
                         .sizes(1, max_n)
                         .ignores_corners()
                         .run(launch);

}  // namespace
