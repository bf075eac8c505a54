#pragma once

#include <warpcheck/kernels/device_vector.hpp>

namespace warpcheck::kernels {

template <class T>
void fill_bytes(DeviceVector<T>& vector, int byte, cudaStream_t stream) {
  if (vector.empty()) return;
  check_cuda(cudaMemsetAsync(vector.data(), byte, vector.size_bytes(), stream), "cudaMemsetAsync");
}

}  // namespace warpcheck::kernels
