// Compiled in several ways, this is the fuzzer's first corpus. It has some of each kind of syntax.
#include <cstdio>

struct Base {
  __device__ virtual float value(int i) const { return 0.5F * static_cast<float>(i); }
};

__constant__ double table[2] = {1.5, -2};
__managed__ int counter = 3;
__device__ int target;
__device__ int* pointer = &target;

__global__ void __launch_bounds__(64) seed(const Base* given, float4* out) {
  extern __shared__ float dynamic[];
  const Base own;
  dynamic[threadIdx.x] = (given != nullptr ? given : &own)->value(atomicAdd(pointer, counter));
  out->x = __shfl_up_sync(0xffffffff, dynamic[0], 1);
  asm("{ t: .branchtargets a, a; brx.idx %0, t; a: }" : : "r"(threadIdx.x));
  printf("%f", table[threadIdx.x]);
}
