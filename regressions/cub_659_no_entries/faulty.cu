// Clamping an index to the last entry lets every lane load without a branch. It is safe for any
// matrix that has a last entry.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;
constexpr int warp_size = 32;

// One warp per row. The lanes stage 32 products at a time, and lane 0 adds those of the row.
__global__ void multiply(Arguments a) {
  __shared__ double products[warp_size];
  const int row = blockIdx.x, lane = threadIdx.x, end = a.row_ptr[row + 1];
  int first = a.row_ptr[row];
  double sum = 0;
  do {
    // FAULT: with no entries, this is -1.
    const int k = min(first + lane, a.blocks - 1);
    products[lane] = a.values[k] * a.x[a.col_ind[k]];
    __syncwarp();
    for (int i = 0; lane == 0 && i < min(warp_size, end - first); ++i) sum += products[i];
    __syncwarp();
    first += warp_size;
  } while (first < end);
  if (lane == 0) a.y[row] = sum;
}

void launch(const Arguments& a) { multiply<<<a.block_rows, warp_size>>>(a); }

const auto subject = warpcheck::spmv<double>("cub_659_no_entries").block_sizes(1, 1).run(launch);

}  // namespace
