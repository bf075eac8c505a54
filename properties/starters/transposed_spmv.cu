// A transposed block SpMV and its subject. Put your own kernel in its place, and run `warpcheck
// check` on it.

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;

// y += A^T x for block CSR with row-major blocks of n_var rows by n_eqn columns. One thread takes
// one column of the blocks of a block row.
__global__ void scatter(Arguments a) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t row = i / a.n_eqn;
  const size_t j = i % a.n_eqn;
  if (row >= a.block_rows) return;

  for (size_t block = a.row_ptr[row]; block < a.row_ptr[row + 1]; ++block) {
    double sum = 0;
    for (int k = 0; k < a.n_var; ++k)
      sum += a.values[(block * a.n_var + k) * a.n_eqn + j] * a.x[row * a.n_var + k];
    atomicAdd(&a.y[static_cast<size_t>(a.col_ind[block]) * a.n_eqn + j], sum);
  }
}

void launch(const Arguments& a) {
  constexpr int threads = 128;
  const size_t items = static_cast<size_t>(a.block_rows) * a.n_eqn;
  cudaMemsetAsync(a.y, 0, sizeof(double) * a.block_cols * a.n_eqn, a.stream);
  scatter<<<(items - 1) / threads + 1, threads, 0, a.stream>>>(a);
}

// Calls before .run narrow the contract, as .square_blocks() does, or widen it, as .alpha_beta()
// does. <warpcheck/spmv.hpp> and the headers that it includes list them.
const auto my_transposed_spmv =
    warpcheck::spmv<double, int>("my_transposed_spmv").transposed().run(launch);

}  // namespace
