// Arrays that are kept from one assembly to the next have more slots than the matrix has blocks.
// The slots past the last block hold whatever was there before.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;

// One thread per block, which finds its row by bisection.
__global__ void multiply(Arguments a, int blocks) {
  const int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k >= blocks) return;
  int row = 0;
  for (int end = a.block_rows; end - row > 1;) {
    const int middle = (row + end) / 2;
    a.row_ptr[middle] <= k ? row = middle : end = middle;
  }
  atomicAdd(&a.y[row], a.values[k] * a.x[a.col_ind[k]]);
}

template <bool Mended>
void launch(const Arguments& a) {
  // FAULT: the length of the arrays is not the count of blocks.
  const int blocks = Mended ? a.blocks : a.capacity;
  cudaMemset(a.y, 0, a.block_rows * sizeof(double));
  multiply<<<blocks / 64 + 1, 64>>>(a, blocks);
}

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::spmv<double>(name).block_sizes(1, 1).spare_capacity().run(launch<Mended>);
}

const auto faulty = declare<false>("warp_1764_spare_capacity");
const auto mended = declare<true>("warp_1764_spare_capacity_mended");

}  // namespace
