// A lane walks its row's values with a stride and sends the whole sum to one component of y. That
// is right only if the stride is a whole number of blocks, as it is for block sizes 1, 2 and 4.
#include <warpcheck/warpcheck.hpp>

namespace {

using Index = unsigned long;
constexpr Index warp_size = 32;
constexpr Index threads = 1024;

// One warp per block row. Lane t takes the row's values at offsets t, t + stride, t + 2 stride, ...
__global__ void multiply(Index block_rows, Index n_var, Index n_eqn, const Index* row_ptr,
                         const Index* col_ind, const double* values, const double* x, double* y) {
  const Index row = (blockIdx.x * threads + threadIdx.x) / warp_size;
  const Index lane = threadIdx.x % warp_size;
  const Index stride = n_var * (warp_size / n_var);
  if (row >= block_rows || lane >= stride) return;

  const Index area = n_var * n_eqn;
  double sum = 0;
  for (Index i = row_ptr[row] * area + lane; i < row_ptr[row + 1] * area; i += stride) {
    sum += values[i] * x[col_ind[i / area] * n_eqn + i % n_eqn];
  }
  // FAULT: value i belongs to component (i % area) / n_eqn, which changes from turn to turn.
  atomicAdd(&y[row * n_var + (lane / n_var) % n_var], sum);
}

void launch(const warpcheck::SpmvArguments<double, Index>& a) {
  cudaMemset(a.y, 0, a.block_rows * a.n_var * sizeof(double));
  multiply<<<(a.block_rows * warp_size + threads - 1) / threads, threads>>>(
      a.block_rows, a.n_var, a.n_eqn, a.row_ptr, a.col_ind, a.values, a.x, a.y);
}

const auto subject =
    warpcheck::spmv<double, Index>("su2_2813_block_routing").square_blocks().run(launch);

}  // namespace
