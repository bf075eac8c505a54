// The CUDA runtime as it answers over a driver of CUDA 11.8, as far as `scale` and `doctor` call
// it. The header's declarations would ask for parameters that none of this needs.

#include <driver_types.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

cudaError_t cudaDriverGetVersion(int* version) {
  *version = 11080;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** pointer) {
  static char memory[256];
  *pointer = memory;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel() { return cudaErrorUnsupportedPtxVersion; }
cudaError_t __cudaLaunchKernel() { return cudaErrorUnsupportedPtxVersion; }
cudaError_t cudaPointerGetAttributes() { return cudaErrorInvalidValue; }
cudaError_t cudaMemset() { return cudaSuccess; }
cudaError_t __cudaGetKernel() { return cudaSuccess; }
cudaError_t __cudaPushCallConfiguration() { return cudaSuccess; }
cudaError_t __cudaPopCallConfiguration() { return cudaSuccess; }
void* __cudaRegisterFatBinary() { return nullptr; }
void __cudaRegisterFatBinaryEnd() {}
void __cudaRegisterFunction() {}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
