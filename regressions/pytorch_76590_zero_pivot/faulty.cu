// Stepping over a zero pivot keeps NaN out of the result, and with it the only sign that there is
// no result. The contract is a block-diagonal matrix, whose ILU0 is the LU of each block.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::Ilu0Arguments<double, int>;
constexpr int max_n = 8;

// One thread per block row, by Gaussian elimination.
__global__ void factor_and_solve(Arguments a) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x, n = a.n_var;
  if (row >= a.block_rows) return;
  double m[max_n * max_n];
  double* x = a.x + row * n;
  for (int i = 0; i < n * n; ++i) m[i] = a.values[row * n * n + i];
  for (int i = 0; i < n; ++i) x[i] = a.rhs[row * n + i];

  for (int p = 0; p < n; ++p) {
    // FAULT: the row must be reported to the host, which must throw.
    if (m[p * n + p] == 0) m[p * n + p] = 1;
    for (int i = p + 1; i < n; ++i) {
      const double factor = m[i * n + p] / m[p * n + p];
      for (int j = p + 1; j < n; ++j) m[i * n + j] -= factor * m[p * n + j];
      x[i] -= factor * x[p];
    }
  }
  for (int i = n - 1; i >= 0; --i) {
    for (int j = i + 1; j < n; ++j) x[i] -= m[i * n + j] * x[j];
    x[i] /= m[i * n + i];
  }
}

void launch(const Arguments& a) { factor_and_solve<<<(a.block_rows + 127) / 128, 128>>>(a); }

const auto subject = warpcheck::ilu0<double>("pytorch_76590_zero_pivot")
                         .row_lengths(1, 1)
                         .refuses_zero_pivot()
                         .run(launch);

}  // namespace
