// A block Jacobi preconditioner and its subject. Put your own kernel in its place, and run
// `warpcheck check` on it.

#include <warpcheck/warpcheck.hpp>

namespace {

constexpr int largest_block = 8;

// x = D^-1 rhs for block CSR with row-major blocks of n x n. One thread solves with one diagonal
// block, by Gaussian elimination on a copy.
__global__ void solve(int block_rows, int n, const int* row_ptr, const int* col_ind,
                      const double* values, const double* rhs, double* x) {
  const size_t row = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row >= block_rows) return;
  size_t diagonal = row_ptr[row];
  while (col_ind[diagonal] != row) ++diagonal;

  double d[largest_block][largest_block];
  double* const v = x + row * n;
  for (int i = 0; i < n; ++i) {
    v[i] = rhs[row * n + i];
    for (int j = 0; j < n; ++j) d[i][j] = values[(diagonal * n + i) * n + j];
    for (int k = 0; k < i; ++k) {
      const double multiple = d[i][k] / d[k][k];
      for (int j = k + 1; j < n; ++j) d[i][j] -= multiple * d[k][j];
      v[i] -= multiple * v[k];
    }
  }
  for (int i = n - 1; i >= 0; --i) {
    for (int j = i + 1; j < n; ++j) v[i] -= d[i][j] * v[j];
    v[i] /= d[i][i];
  }
}

void launch(const warpcheck::JacobiArguments<double, int>& a) {
  constexpr int threads = 128;
  solve<<<(a.block_rows - 1) / threads + 1, threads, 0, a.stream>>>(
      a.block_rows, a.n_var, a.row_ptr, a.col_ind, a.values, a.rhs, a.x);
}

// Calls before .run narrow the contract, as .block_sizes does, or widen it, as .relaxation() does.
// <warpcheck/jacobi.hpp> and the headers that it includes list them.
const auto my_jacobi =
    warpcheck::jacobi<double, int>("my_jacobi").block_sizes(1, largest_block).run(launch);

}  // namespace
