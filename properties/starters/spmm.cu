// A block SpMM and its subject. Put your own kernel in its place, and run `warpcheck check` on it.

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmmArguments<double, int>;

// Y = A X for block CSR with row-major blocks of n_var rows by n_eqn columns. The columns of X lie
// ldx apart, and those of Y ldy. One thread computes one value of Y.
__global__ void multiply(Arguments a, size_t rows) {
  const size_t thread = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t column = thread / rows;
  const size_t i = thread % rows;
  if (column >= a.columns) return;

  double sum = 0;
  for (size_t block = a.row_ptr[i / a.n_var]; block < a.row_ptr[i / a.n_var + 1]; ++block) {
    const double* entries = a.values + (block * a.n_var + i % a.n_var) * a.n_eqn;
    const double* operand = a.x + column * a.ldx + static_cast<size_t>(a.col_ind[block]) * a.n_eqn;
    for (int j = 0; j < a.n_eqn; ++j) sum += entries[j] * operand[j];
  }
  a.y[column * a.ldy + i] = sum;
}

void launch(const Arguments& a) {
  constexpr int threads = 128;
  const size_t rows = static_cast<size_t>(a.block_rows) * a.n_var;
  multiply<<<(rows * a.columns - 1) / threads + 1, threads, 0, a.stream>>>(a, rows);
}

// Calls before .run narrow the contract, as .columns(4, 4) and .packed_columns() do, or widen it,
// as .alpha_beta() does. <warpcheck/spmm.hpp> and the headers that it includes list them.
const auto my_spmm = warpcheck::spmm<double, int>("my_spmm").run(launch);

}  // namespace
