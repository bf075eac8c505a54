// A wrapper promises every block size, and hands them all to a routine that has a narrower
// contract. Scalar matrices are the ones that nobody thinks of as block matrices.
#include <stdexcept>

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;

// One thread block per block row, and one thread per row of it.
__global__ void multiply(Arguments a) {
  const int row = blockIdx.x, i = threadIdx.x, n = a.n_var;
  double sum = 0;
  for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) {
    for (int j = 0; j < n; ++j) sum += a.values[(k * n + i) * n + j] * a.x[a.col_ind[k] * n + j];
  }
  a.y[row * n + i] = sum;
}

/// Stands for a vendor's routine, with the limit that it documents.
void library_block_spmv(const Arguments& a) {
  if (a.n_var < 2) throw std::invalid_argument("the block size must be at least 2");
  multiply<<<a.block_rows, a.n_var>>>(a);
}

// FAULT: 1x1 blocks need a route of their own.
void launch(const Arguments& a) { library_block_spmv(a); }

const auto subject =
    warpcheck::spmv<double>("kokkos_2132_block_size_one").square_blocks().run(launch);

}  // namespace
