// A block SpMV and its subject. Put your own kernel in its place, and run `warpcheck check` on it.

#include <warpcheck/warpcheck.hpp>

namespace {

// y = A x for block CSR with row-major blocks of n_var rows by n_eqn columns. One thread computes
// one value of y.
__global__ void multiply(int block_rows, int n_var, int n_eqn, const int* row_ptr,
                         const int* col_ind, const double* values, const double* x, double* y) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t row = i / n_var;
  if (row >= block_rows) return;

  double sum = 0;
  for (size_t block = row_ptr[row]; block < row_ptr[row + 1]; ++block) {
    const double* entries = values + (block * n_var + i % n_var) * n_eqn;
    const double* operand = x + static_cast<size_t>(col_ind[block]) * n_eqn;
    for (int j = 0; j < n_eqn; ++j) sum += entries[j] * operand[j];
  }
  y[i] = sum;
}

void launch(const warpcheck::SpmvArguments<double, int>& a) {
  constexpr int threads = 128;
  const size_t rows = static_cast<size_t>(a.block_rows) * a.n_var;
  multiply<<<(rows + threads - 1) / threads, threads, 0, a.stream>>>(
      a.block_rows, a.n_var, a.n_eqn, a.row_ptr, a.col_ind, a.values, a.x, a.y);
}

// Calls before .run narrow the contract, as .square_blocks() and .block_sizes(4, 5) do, or widen
// it, as .alpha_beta() does. <warpcheck/spmv.hpp> and the headers that it includes list them.
const auto my_spmv = warpcheck::spmv<double, int>("my_spmv").run(launch);

}  // namespace
