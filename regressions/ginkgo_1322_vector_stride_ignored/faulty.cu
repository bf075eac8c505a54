// A single vector goes to a faster routine that has no increments. A column of a row-major matrix
// is a single vector too.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;

// One thread per row.
__global__ void multiply(Arguments a, int incx, int incy) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.block_rows) return;
  double sum = 0;
  for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k)
    sum += a.values[k] * a.x[a.col_ind[k] * incx];
  a.y[row * incy] = sum;
}

template <bool Mended>
void launch(const Arguments& a) {
  // FAULT: the increments are taken to be 1.
  multiply<<<a.block_rows / 64 + 1, 64>>>(a, Mended ? a.incx : 1, Mended ? a.incy : 1);
}

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::spmv<double>(name).block_sizes(1, 1).any_increments().run(launch<Mended>);
}

const auto faulty = declare<false>("ginkgo_1322_vector_stride_ignored");
const auto mended = declare<true>("ginkgo_1322_vector_stride_ignored_mended");

}  // namespace
