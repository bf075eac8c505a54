// The first of the two repairs that the report proposed: each product is routed by its own offset.
// The second, calling cuSPARSE, is among the shipped subjects.
#include <warpcheck/warpcheck.hpp>

namespace {

using Index = unsigned long;
constexpr Index warp_size = 32;
constexpr Index threads = 1024;

// One warp per block row. Lane t takes the row's values at offsets t, t + 32, t + 64, ...
__global__ void multiply(Index block_rows, Index n_var, Index n_eqn, const Index* row_ptr,
                         const Index* col_ind, const double* values, const double* x, double* y) {
  const Index row = (blockIdx.x * threads + threadIdx.x) / warp_size;
  const Index lane = threadIdx.x % warp_size;
  if (row >= block_rows) return;

  const Index area = n_var * n_eqn;
  for (Index i = row_ptr[row] * area + lane; i < row_ptr[row + 1] * area; i += warp_size) {
    atomicAdd(&y[row * n_var + (i % area) / n_eqn],
              values[i] * x[col_ind[i / area] * n_eqn + i % n_eqn]);
  }
}

void launch(const warpcheck::SpmvArguments<double, Index>& a) {
  cudaMemset(a.y, 0, a.block_rows * a.n_var * sizeof(double));
  multiply<<<(a.block_rows * warp_size + threads - 1) / threads, threads>>>(
      a.block_rows, a.n_var, a.n_eqn, a.row_ptr, a.col_ind, a.values, a.x, a.y);
}

const auto subject =
    warpcheck::spmv<double, Index>("su2_2813_routed_by_offset").square_blocks().run(launch);

}  // namespace
