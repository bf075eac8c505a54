// An axpby and its subject. Put your own kernel in its place, and run `warpcheck check` on it.

#include <warpcheck/warpcheck.hpp>

namespace {

// One thread computes one value of y = alpha x + beta y.
__global__ void combine(size_t n, double alpha, const double* x, double beta, double* y) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) y[i] = alpha * x[i] + beta * y[i];
}

void launch(const warpcheck::AxpbyArguments<double>& a) {
  constexpr int threads = 128;
  combine<<<(a.n - 1) / threads + 1, threads, 0, a.stream>>>(a.n, a.alpha, a.x, a.beta, a.y);
}

// Calls before .run widen the contract, as .beta_zero_overwrites() and .any_increments() do.
// <warpcheck/vectors.hpp> and the header that it includes list them.
const auto my_axpby = warpcheck::axpby<double>("my_axpby").run(launch);

}  // namespace
