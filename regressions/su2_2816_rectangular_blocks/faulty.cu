// A block has n_var rows and n_eqn columns, so y is strided by n_var and x by n_eqn. While every
// test has square blocks, either name works in either place.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;

// One thread block per block row, and one thread per row of it.
__global__ void multiply(Arguments a) {
  const int row = blockIdx.x, i = threadIdx.x;
  double sum = 0;
  for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) {
    // FAULT: a block column of x has n_eqn entries.
    const double* x = a.x + a.col_ind[k] * a.n_var;
    for (int j = 0; j < a.n_eqn; ++j) sum += a.values[(k * a.n_var + i) * a.n_eqn + j] * x[j];
  }
  a.y[row * a.n_var + i] = sum;
}

void launch(const Arguments& a) { multiply<<<a.block_rows, a.n_var>>>(a); }

const auto subject = warpcheck::spmv<double>("su2_2816_rectangular_blocks").run(launch);

}  // namespace
