// A block triangular solve and its subject. Put your own kernel in its place, and run `warpcheck
// check` on it.

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::TriangularSolveArguments<double, int>;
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

// x = (D + L)^-1 rhs. One thread block does all of the work, row after row, which is plain and
// slow. Thread i keeps value i of each block of x.
__global__ void substitute(Arguments a) {
  const size_t n = a.n_var;
  const size_t i = threadIdx.x;
  for (int row = 0; row < a.block_rows; ++row) {
    double residual = a.rhs[row * n + i];
    size_t block = a.row_ptr[row];
    for (; a.col_ind[block] < row; ++block) {
      for (size_t j = 0; j < n; ++j)
        residual -= a.values[(block * n + i) * n + j] * a.x[a.col_ind[block] * n + j];
    }
    a.x[row * n + i] = solve_block(a.n_var, a.values + block * n * n, residual);
    __syncthreads();
  }
}

void launch(const Arguments& a) { substitute<<<1, a.n_var, 0, a.stream>>>(a); }

// Calls before .run narrow the contract, as these two do, or change it, as .upper() and
// .unit_diagonal() do. <warpcheck/triangular_solve.hpp> and the headers that it includes list them.
// Take .sizes away once your kernel works on many rows at a time.
const auto my_triangular_solve = warpcheck::triangular_solve<double, int>("my_triangular_solve")
                                     .block_sizes(1, largest_block)
                                     .sizes(1, 300)
                                     .run(launch);

}  // namespace
