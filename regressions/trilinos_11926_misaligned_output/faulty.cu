// cudaMalloc aligns to 256 bytes, so wide stores work in every test that allocates its own y. A
// column of a multivector, or any other view, is aligned only to its element.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;

__device__ double row_times_x(const Arguments& a, int row) {
  double sum = 0;
  for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) sum += a.values[k] * a.x[a.col_ind[k]];
  return sum;
}

// One thread per two rows.
__global__ void multiply(Arguments a) {
  const int row = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (row + 1 < a.block_rows) {
    const double2 pair = {row_times_x(a, row), row_times_x(a, row + 1)};
    // FAULT: a double2 must be aligned to 16 bytes.
    *reinterpret_cast<double2*>(a.y + row) = pair;
  } else if (row < a.block_rows) {
    a.y[row] = row_times_x(a, row);
  }
}

void launch(const Arguments& a) { multiply<<<(a.block_rows + 255) / 256, 128>>>(a); }

const auto subject = warpcheck::spmv<double>("trilinos_11926_misaligned_output")
                         .block_sizes(1, 1)
                         .unaligned_pointers()
                         .run(launch);

}  // namespace
