// What the kernels that make and verify data share.
#pragma once

#include <cstdint>
#include <limits>

#include <warpcheck/kernels/device_vector.hpp>

namespace warpcheck::bench {

using kernels::DeviceVector;
using std::int64_t;

template <class T>
constexpr double unit_roundoff = std::numeric_limits<T>::epsilon() / 2;

template <class Function>
__global__ void visit(int64_t count, Function function) {
  for (int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    function(i);
  }
}

template <class Function>
void for_each_index(int64_t count, Function function) {
  visit<<<2048, 256>>>(count, function);
  kernels::check_cuda(cudaGetLastError(), "a kernel of the benchmark");
}

/// Keeps the greatest magnitude that it is shown. Magnitudes are ordered as their bits are.
struct Greatest {
  double* value;

  __device__ void show(double candidate) const {
    const double magnitude = isnan(candidate) ? INFINITY : fabs(candidate);
    if (magnitude > *static_cast<volatile double*>(value)) {
      atomicMax(reinterpret_cast<long long*>(value), __double_as_longlong(magnitude));
    }
  }
};

}  // namespace warpcheck::bench
