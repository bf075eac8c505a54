// It copies x through the driver, which is no axpby.

#include <cuda.h>

#include <warpcheck/warpcheck.hpp>

namespace {

const auto copy = warpcheck::axpby<double>("copy").run([](const auto& a) {
  cuMemcpyDtoD(reinterpret_cast<CUdeviceptr>(a.y), reinterpret_cast<CUdeviceptr>(a.x),
               a.n * sizeof(double));
});

}  // namespace
