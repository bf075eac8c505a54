// A square needs twice the exponent of its root, so a sum of squares overflows long before the norm
// would.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::Norm2Arguments<float>;

// One warp does all of the work. The squares of all floats fit a double.
template <class Sum>
__global__ void norm(Arguments a) {
  Sum sum = 0;
  for (int i = threadIdx.x; i < a.n; i += 32) sum += Sum{a.x[i]} * a.x[i];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0U, sum, distance);
  if (threadIdx.x == 0) *a.result = sqrt(sum);
}

template <bool Mended>
void launch(const Arguments& a) {
  // FAULT: the squares are summed in float, with no scaling.
  (Mended ? norm<double> : norm<float>)<<<1, 32>>>(a);
}

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::norm2<float>(name).magnitudes(1e-15, 1e35).run(launch<Mended>);
}

const auto faulty = declare<false>("gpuarrays_399_norm_overflow");
const auto mended = declare<true>("gpuarrays_399_norm_overflow_mended");

}  // namespace
