// A matrix with no entries still has a product. Its arrays are null if an allocator made them, and
// a test that passes arrays of its own never sees that.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;

// One thread per row.
__global__ void multiply(Arguments a) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.block_rows) return;
  double sum = 0;
  for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) sum += a.values[k] * a.x[a.col_ind[k]];
  a.y[row] = sum;
}

template <bool Mended>
void launch(const Arguments& a) {
  // FAULT: y must be written all the same.
  if (!Mended && (a.col_ind == nullptr || a.values == nullptr)) return;
  multiply<<<a.block_rows / 64 + 1, 64>>>(a);
}

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::spmv<double>(name).block_sizes(1, 1).run(launch<Mended>);
}

const auto faulty = declare<false>("rocsparse_234_null_arrays");
const auto mended = declare<true>("rocsparse_234_null_arrays_mended");

}  // namespace
