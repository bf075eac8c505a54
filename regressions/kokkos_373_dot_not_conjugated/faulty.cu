// BLAS has two complex dot products, and their names differ by a letter. A test whose own sum does
// not conjugate agrees with the wrong one.
#include <cuComplex.h>

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::DotArguments<cuDoubleComplex>;

// One warp does all of the work.
__global__ void dot(Arguments a, bool conjugates) {
  cuDoubleComplex sum{};
  for (int i = threadIdx.x; i < a.n; i += 32)
    sum = cuCfma(conjugates ? cuConj(a.x[i]) : a.x[i], a.y[i], sum);
  atomicAdd(&a.result->x, sum.x);
  atomicAdd(&a.result->y, sum.y);
}

template <bool Mended>
void launch(const Arguments& a) {
  cudaMemset(a.result, 0, sizeof(cuDoubleComplex));
  // FAULT: this is dotu, not dotc.
  dot<<<1, 32>>>(a, Mended);
}

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::dot<cuDoubleComplex>(name).run(launch<Mended>);
}

const auto faulty = declare<false>("kokkos_373_dot_not_conjugated");
const auto mended = declare<true>("kokkos_373_dot_not_conjugated_mended");

}  // namespace
