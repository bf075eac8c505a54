// The CUDA runtime, as far as `reused_address` calls it, over a card that gives the addresses of
// freed memory back to the system, as real ones do.

#include <driver_types.h>
#include <sys/mman.h>

namespace {

constexpr size_t page = 4096;

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** pointer) {
  *pointer = mmap(nullptr, page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return cudaSuccess;
}

cudaError_t cudaFree(void* pointer) {
  return munmap(pointer, page) == 0 ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes) {
  attributes->type = cudaMemoryTypeUnregistered;
  return cudaSuccess;
}

cudaError_t cudaMemcpy() { return cudaSuccess; }
}
