// A block LU-SGS preconditioner and its subject. Put your own kernel in its place, and run
// `warpcheck check` on it.

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::LuSgsArguments<double, int>;
constexpr int largest_block = 8;

// v = D^-1 v for a row-major block of n x n. Thread i has v[i], and eliminates in row i of a copy.
__device__ double solve_block(int n, const double* block, double v) {
  __shared__ double rows[largest_block][largest_block + 1];
  const int i = threadIdx.x;
  __syncthreads();
  for (int j = 0; j < n; ++j) rows[i][j] = block[i * n + j];
  rows[i][n] = v;
  for (int k = 0; k < n; ++k) {
    __syncthreads();
    const double multiple = rows[i][k] / rows[k][k];
    for (int j = k + 1; i != k && j <= n; ++j) rows[i][j] -= multiple * rows[k][j];
  }
  return rows[i][n] / rows[i][i];
}

// Forwards, x = (D + L)^-1 rhs; backwards, x = (I + D^-1 U)^-1 x. One thread block does all of the
// work, row after row, which is plain and slow. Thread i keeps value i of each block of x.
template <bool Backwards>
__global__ void sweep(Arguments a) {
  const size_t n = a.n_var;
  const size_t i = threadIdx.x;
  for (int step = 0; step < a.block_rows; ++step) {
    const int row = Backwards ? a.block_rows - 1 - step : step;
    double residual = Backwards ? 0 : a.rhs[row * n + i];
    size_t block = Backwards ? a.row_ptr[row + 1] - 1 : a.row_ptr[row];
    for (; a.col_ind[block] != row; Backwards ? --block : ++block) {
      for (size_t j = 0; j < n; ++j)
        residual -= a.values[(block * n + i) * n + j] * a.x[a.col_ind[block] * n + j];
    }
    const double change = solve_block(a.n_var, a.values + block * n * n, residual);
    a.x[row * n + i] = Backwards ? a.x[row * n + i] + change : change;
    __syncthreads();
  }
}

void launch(const Arguments& a) {
  sweep<false><<<1, a.n_var, 0, a.stream>>>(a);
  sweep<true><<<1, a.n_var, 0, a.stream>>>(a);
}

// Calls before .run narrow the contract, as these two do, or widen it, as .halo() does.
// <warpcheck/lu_sgs.hpp> and the headers that it includes list them. Take .sizes away once your
// kernels work on many rows at a time.
const auto my_lu_sgs = warpcheck::lu_sgs<double, int>("my_lu_sgs")
                           .block_sizes(1, largest_block)
                           .sizes(1, 300)
                           .run(launch);

}  // namespace
