// A program that calls the runtime, and holds no device code.

#include <cuda_runtime_api.h>

int main() {
  void* data = nullptr;
  return cudaMalloc(&data, 8) != cudaSuccess || cudaFree(data) != cudaSuccess;
}
