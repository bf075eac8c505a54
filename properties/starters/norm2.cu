// A 2-norm and its subject. Put your own kernel in its place, and run `warpcheck check` on it.

#include <warpcheck/warpcheck.hpp>

namespace {

constexpr int threads = 128;

// One thread block does all of the work. hypot keeps the squares from overflow and underflow.
__global__ void norm(size_t n, const double* x, double* result) {
  __shared__ double norms[threads];
  const int own = threadIdx.x;
  norms[own] = 0;
  for (size_t i = own; i < n; i += threads) norms[own] = hypot(norms[own], x[i]);
  for (int distance = threads / 2; distance > 0; distance /= 2) {
    __syncthreads();
    if (own < distance) norms[own] = hypot(norms[own], norms[own + distance]);
  }
  if (own == 0) *result = norms[0];
}

void launch(const warpcheck::Norm2Arguments<double>& a) {
  norm<<<1, threads, 0, a.stream>>>(a.n, a.x, a.result);
}

// A norm that just sums squares must say what it can take, as in .magnitudes(1e-150, 1e150).
// <warpcheck/vectors.hpp> and the header that it includes list such calls.
const auto my_norm2 = warpcheck::norm2<double>("my_norm2").run(launch);

}  // namespace
