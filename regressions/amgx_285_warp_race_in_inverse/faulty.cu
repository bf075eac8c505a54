// Since Volta the lanes of a warp need not run in step, so one lane's write to shared memory
// reaches another only across a barrier. The contract is a block-diagonal matrix, whose ILU0 is
// nothing but the inverse of each block.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::Ilu0Arguments<double, int>;
constexpr int max_n = 8;

// One warp per block row. Lane i owns row i of [block | identity] in a Gauss-Jordan elimination.
__global__ void invert_and_apply(Arguments a) {
  __shared__ double m[max_n][2 * max_n];
  const int row = blockIdx.x, i = threadIdx.x, n = a.n_var;
  for (int j = 0; j < n; ++j) {
    m[i][j] = a.values[(row * n + i) * n + j];
    m[i][n + j] = i == j ? 1 : 0;
  }
  for (int p = 0; p < n; ++p) {
    // FAULT: row p is another lane's work, and __syncwarp() is missing here.
    if (i == p) continue;
    const double factor = m[i][p] / m[p][p];
    for (int j = p + 1; j < 2 * n; ++j) m[i][j] -= factor * m[p][j];
  }
  double sum = 0;
  for (int j = 0; j < n; ++j) sum += m[i][n + j] * a.rhs[row * n + j];
  a.x[row * n + i] = sum / m[i][i];
}

void launch(const Arguments& a) { invert_and_apply<<<a.block_rows, a.n_var>>>(a); }

const auto subject =
    warpcheck::ilu0<double>("amgx_285_warp_race_in_inverse").row_lengths(1, 1).run(launch);

}  // namespace
