// The two halves of a team of 64 are joined before each is summed, not after. With equal values in
// all lanes the result is the same.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;

// One team of 32 or 64 threads per row.
template <bool Mended>
__global__ void multiply(Arguments a) {
  __shared__ double upper_half;
  double sum = 0;
  for (int k = a.row_ptr[blockIdx.x] + threadIdx.x; k < a.row_ptr[blockIdx.x + 1]; k += blockDim.x)
    sum += a.values[k] * a.x[a.col_ind[k]];
  const auto join_halves = [&] {
    if (threadIdx.x == 32) upper_half = sum;
    __syncthreads();
    sum += upper_half;
  };
  // FAULT: lane 32 does not yet hold the sum of its half.
  if (!Mended && blockDim.x == 64) join_halves();
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0U, sum, distance);
  if (Mended && blockDim.x == 64) join_halves();
  if (threadIdx.x == 0) a.y[blockIdx.x] = sum;
}

template <bool Mended>
void launch(const Arguments& a) {
  const int threads = a.blocks / a.block_rows > 64 ? 64 : 32;
  multiply<Mended><<<a.block_rows, threads>>>(a);
}

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::spmv<double>(name).block_sizes(1, 1).run(launch<Mended>);
}

const auto faulty = declare<false>("rocsparse_32_wide_row_sum");
const auto mended = declare<true>("rocsparse_32_wide_row_sum_mended");

}  // namespace
