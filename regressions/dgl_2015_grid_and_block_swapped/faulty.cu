// A launch with its two sizes swapped has as many threads, and works until there are more than 1024
// thread blocks.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmmArguments<double, int>;
constexpr int threads = 1024;

__global__ void clear(double* y, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[i] = 0;
}

// One thread block per entry, and one thread per column in turn.
__global__ void add_products(Arguments a) {
  const int k = blockIdx.x;
  for (int j = threadIdx.x; j < a.columns; j += blockDim.x)
    atomicAdd(&a.y[j * a.ldy + a.row_ind[k]], a.values[k] * a.x[j * a.ldx + a.col_ind[k]]);
}

template <bool Mended>
void launch(const Arguments& a) {
  const int count = a.block_rows * a.columns;
  const int blocks = (count - 1) / threads + 1;
  // FAULT: the grid comes first.
  clear<<<Mended ? blocks : threads, Mended ? threads : blocks>>>(a.y, count);
  if (a.blocks > 0) add_products<<<a.blocks, 32>>>(a);
}

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::spmm<double>(name)
      .block_sizes(1, 1)
      .stored_as(warpcheck::coo)
      .tall_matrices()
      .packed_columns()
      .run(launch<Mended>);
}

const auto faulty = declare<false>("dgl_2015_grid_and_block_swapped");
const auto mended = declare<true>("dgl_2015_grid_and_block_swapped_mended");

}  // namespace
