// The mean length of a row chooses the launch. A process of a distributed matrix may own no rows.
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
  if (Mended && a.block_rows == 0) return;
  // FAULT: there may be no rows.
  const int threads = a.blocks / a.block_rows > 16 ? 32 : 64;
  multiply<<<a.block_rows / threads + 1, threads>>>(a);
}

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::spmv<double>(name).block_sizes(1, 1).empty_problems().run(launch<Mended>);
}

const auto faulty = declare<false>("hypre_246_no_rows");
const auto mended = declare<true>("hypre_246_no_rows_mended");

}  // namespace
