// Operations on dense vectors, of any length. None allocates or synchronizes, and the same
// arguments give the same bits on every run and every card.
#pragma once

#include <cstddef>

#include <warpcheck/kernels/span.hpp>

namespace warpcheck::kernels {

/// What dot and norm2 need. It is aligned as a double is, and its contents do not matter.
inline constexpr std::size_t reduction_workspace_bytes = 24'576;

/// result[0] = x . y, in at most two launches.
void dot(DeviceSpan<const float> x, DeviceSpan<const float> y, DeviceSpan<float> result,
         DeviceSpan<std::byte> workspace, cudaStream_t stream = nullptr);
void dot(DeviceSpan<const double> x, DeviceSpan<const double> y, DeviceSpan<double> result,
         DeviceSpan<std::byte> workspace, cudaStream_t stream = nullptr);

/// result[0] is the 2-norm of x, likewise. No square overflows or underflows.
void norm2(DeviceSpan<const float> x, DeviceSpan<float> result, DeviceSpan<std::byte> workspace,
           cudaStream_t stream = nullptr);
void norm2(DeviceSpan<const double> x, DeviceSpan<double> result, DeviceSpan<std::byte> workspace,
           cudaStream_t stream = nullptr);

/// y = alpha x + beta y, in one launch. With beta = 0 the old y is not read. x may be y itself.
void axpby(float alpha, DeviceSpan<const float> x, float beta, DeviceSpan<float> y,
           cudaStream_t stream = nullptr);
void axpby(double alpha, DeviceSpan<const double> x, double beta, DeviceSpan<double> y,
           cudaStream_t stream = nullptr);

}  // namespace warpcheck::kernels
