#include <warpcheck/kernels/device_vector.hpp>

#include "memory/arguments.hpp"

namespace warpcheck::kernels::detail {

void* allocate(std::size_t size, std::size_t element_bytes) {
  if (size == 0) return nullptr;
  if (size > PTRDIFF_MAX / element_bytes) {
    throw InvalidArgument(sentence("a device vector cannot have ", size, " elements"));
  }
  void* data = nullptr;
  const cudaError_t code = cudaMalloc(&data, size * element_bytes);
  if (code != cudaSuccess) {
    // The exception reports it; left in the runtime, it would be blamed on the next launch.
    cudaGetLastError();
    throw CudaError(code, sentence("cudaMalloc of ", size * element_bytes, " bytes"));
  }
  return data;
}

// A destructor cannot throw, and the errors that cudaFree can meet come back from the next call.
void Free::operator()(void* data) const noexcept { cudaFree(data); }

}  // namespace warpcheck::kernels::detail
