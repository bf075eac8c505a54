// row_ptr[row] looks like the index of the row's first entry, but an empty row has none. At the end
// of the matrix its offset is the number of entries: one past any array that has an item for each.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;

// One thread per row, in both kernels. The first marks where the segments of the sum begin.
__global__ void mark_heads(Arguments a, int* is_head) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  // FAULT: an empty row must mark nothing.
  if (row < a.block_rows) atomicOr(&is_head[a.row_ptr[row]], 1);
}

__global__ void sum_segments(Arguments a, const int* is_head) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.block_rows) return;
  double sum = 0;
  if (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]) {
    do {
      sum += a.values[k] * a.x[a.col_ind[k]];
      ++k;
    } while (k < a.blocks && is_head[k] == 0);
  }
  a.y[row] = sum;
}

void launch(const Arguments& a) {
  const int grid = (a.block_rows + 127) / 128;
  int* is_head = nullptr;
  if (a.blocks > 0) {
    cudaMalloc(&is_head, a.blocks * sizeof(int));
    cudaMemset(is_head, 0, a.blocks * sizeof(int));
    mark_heads<<<grid, 128>>>(a, is_head);
  }
  sum_segments<<<grid, 128>>>(a, is_head);
  cudaFree(is_head);
}

const auto subject =
    warpcheck::spmv<double>("amrex_5683_empty_last_row").block_sizes(1, 1).run(launch);

}  // namespace
