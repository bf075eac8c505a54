// A dot product and its subject. Put your own kernel in its place, and run `warpcheck check` on it.

#include <algorithm>

#include <warpcheck/warpcheck.hpp>

namespace {

constexpr int threads = 128;

// The grid strides over the vectors. Each warp adds its sum to the result.
__global__ void add_products(size_t n, const double* x, const double* y, double* result) {
  double sum = 0;
  for (size_t i = blockIdx.x * threads + threadIdx.x; i < n; i += size_t{gridDim.x} * threads)
    sum += x[i] * y[i];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(result, sum);
}

void launch(const warpcheck::DotArguments<double>& a) {
  const int blocks = std::min((a.n - 1) / threads + 1, 256);
  cudaMemsetAsync(a.result, 0, sizeof(double), a.stream);
  add_products<<<blocks, threads, 0, a.stream>>>(a.n, a.x, a.y, a.result);
}

// Calls before .run narrow the contract, as .sizes(1, 1024) does, or widen it, as .any_increments()
// does. <warpcheck/vectors.hpp> and the header that it includes list them.
const auto my_dot = warpcheck::dot<double>("my_dot").run(launch);

}  // namespace
