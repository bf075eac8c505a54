// Separate compilation, a shared library, per-thread default streams and cuSPARSE.
#include <dlfcn.h>

#include <thread>

#include "scenario.cuh"
#include "unusable_builds.cuh"

extern __device__ int linked_offset;
__device__ int linked_read(const int* values, int index);
extern "C" void fill_from_library(int* out, int count);

__global__ void call_other_file(const int* values, int index, int* out) {
  *out = linked_read(values, index) + linked_offset;
}

SCENARIO(separate_compilation, finds("out-of-bounds")) {
  mentions("linked_function.cu:");
  const Ints values(counting(4)), out(1);
  call_other_file<<<1, 1>>>(values, 3 + faulty, out);
  EXPECT(out.at(0) == 103);
}

SCENARIO(kernel_in_shared_library, finds("out-of-bounds")) {
  mentions("one_kernel.cu:");
  const Ints out(8);
  fill_from_library(out, 8 + faulty);
  EXPECT(out.at(7) == 7);
}

SCENARIO(per_thread_default_streams, finds("stream-race")) {
  mentions("a thread's default stream");
  const Ints values(32), out(32);
  std::thread([&] {
    fill<<<1, 32>>>(values, 1);
    if (!faulty) CHECK(cudaStreamSynchronize(nullptr));
  }).join();
  increment<<<1, 32>>>(values, out);
  EXPECT(out.at(0) == 2);
}

SCENARIO(library_with_no_model, finds("unsupported").simulated_only()) {
  mentions("the program calls cufftCreate");
  int plan = 0;
  if (faulty) reinterpret_cast<int (*)(int*)>(dlsym(RTLD_DEFAULT, "cufftCreate"))(&plan);
}
