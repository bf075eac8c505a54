// Copies from the address of freed device memory. With an argument, host memory lies there by then.

#include <cuda_runtime_api.h>
#include <sys/mman.h>

int main(int argc, char** /*argv*/) {
  constexpr size_t bytes = 4096;
  void* live = nullptr;
  void* freed = nullptr;
  cudaMalloc(&live, bytes);
  cudaMalloc(&freed, bytes);
  cudaFree(freed);
  constexpr int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE;
  if (argc > 1 && mmap(freed, bytes, PROT_READ, flags, -1, 0) != freed) return 9;
  cudaMemcpy(live, freed, bytes, cudaMemcpyHostToDevice);
  cudaFree(live);
}
