// __restrict__ promises that nobody else uses the memory, other threads included. The compiler may
// then drop a store that only another thread would read, whatever barriers follow it.
// nvcc does so for compute_100 and later.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;
constexpr int threads = 256;

// The sum of the values of this thread and of those before it.
__device__ __forceinline__ double scan(double* sums, double own) {
#pragma unroll
  for (int distance = 1; distance < threads; distance *= 2) {
    sums[threadIdx.x] = own;
    __syncthreads();
    if (threadIdx.x >= distance) own += sums[threadIdx.x - distance];
    __syncthreads();
  }
  return own;
}

// FAULT: __restrict__, though the threads trade their sums through this pointer.
__device__ __forceinline__ double restricted_scan(double* __restrict__ sums, double own) {
  return scan(sums, own);
}

// One thread block per row.
template <bool Mended>
__global__ void multiply(Arguments a) {
  __shared__ double sums[threads];
  double sum = 0;
  for (int k = a.row_ptr[blockIdx.x] + threadIdx.x; k < a.row_ptr[blockIdx.x + 1]; k += threads)
    sum += a.values[k] * a.x[a.col_ind[k]];
  sum = Mended ? scan(sums, sum) : restricted_scan(sums, sum);
  if (threadIdx.x == threads - 1) a.y[blockIdx.x] = sum;
}

template <bool Mended>
void launch(const Arguments& a) {
  multiply<Mended><<<a.block_rows, threads>>>(a);
}

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::spmv<double>(name).block_sizes(1, 1).sizes(1, 100).run(launch<Mended>);
}

const auto faulty = declare<false>("ginkgo_2012_restrict_on_shared_scan");
const auto mended = declare<true>("ginkgo_2012_restrict_on_shared_scan_mended");

}  // namespace
