// Bounds, alignment, lifetime and the kinds of memory, in kernels.
#pragma once

#include "scenario.cuh"

constexpr int overrun_line = __LINE__ + 2;
__global__ void write_first(int* out, int count) {
  if (thread_in_grid() < count) out[thread_in_grid()] = 1;
}

SCENARIO(global_overrun, finds("out-of-bounds")) {
  mentions("4-byte write at offset 160 of allocation 1 from cudaMalloc (device memory, 160 bytes)");
  mentions("in kernel write_first at ");
  mentions("bounds.cuh:" + std::to_string(overrun_line) + ", block (1,0,0) thread (8,0,0)");
  const Ints out(40);
  write_first<<<2, 32>>>(out, faulty ? 64 : 40);
  EXPECT(out.at(39) == 1);
}

SCENARIO(global_underrun, finds("out-of-bounds")) {
  mentions("4-byte read at offset -4 of");
  const Ints in(32, 4), out(32);
  increment<<<1, 32>>>(in.get() - faulty, out);
  EXPECT(out.at(0) == 5);
}

__global__ void sum_quads(const float* in, float* out) {
  const float4 quad = reinterpret_cast<const float4*>(in)[threadIdx.x];
  out[threadIdx.x] = quad.x + quad.y + quad.z + quad.w;
}

SCENARIO(vector_load_partly_outside, finds("out-of-bounds")) {
  const DeviceArray<float> in(faulty ? 7 : 8, 1.0F), out(2);
  sum_quads<<<1, 2>>>(in, out);
  EXPECT(out.at(1) == 4);
}

__global__ void copy_pair(const char* in, double* out) {
  *out = *reinterpret_cast<const double*>(in);
}

SCENARIO(misaligned_global_load, finds("misaligned")) {
  mentions("the address is 4 past a multiple of 8");
  const DeviceArray<char> in(32, 0);
  const DeviceArray<double> out(1);
  copy_pair<<<1, 1>>>(in.get() + (faulty ? 4 : 8), out);
  EXPECT(out.at(0) == 0);
}

struct alignas(32) Octet {
  float values[8];
};

__global__ void reverse_octet(const Octet* __restrict__ in, Octet* out) {
  const Octet octet = *in;
  Octet reversed;
  for (int i = 0; i < 8; ++i) reversed.values[i] = octet.values[7 - i];
  *out = reversed;
}

SCENARIO(eight_values_at_once, finds("misaligned")) {
  const DeviceArray<float> in(std::vector<float>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}), out(8);
  // Only the newer targets have loads of 32 bytes, which need that alignment.
#if __CUDA_ARCH_LIST__ >= 1000
  const int shift = faulty ? 16 : 0;
#else
  const int shift = faulty ? 2 : 0;
#endif
  reverse_octet<<<1, 1>>>(reinterpret_cast<Octet*>(reinterpret_cast<char*>(in.get()) + shift),
                          reinterpret_cast<Octet*>(out.get()));
  EXPECT(out.at(0) == 7 && out.at(7) == 0);
}

__global__ void store_pair_in_shared(int offset, int* out) {
  alignas(8) __shared__ int cells[8];
  *reinterpret_cast<long long*>(cells + offset) = 7;
  *out = cells[*out + offset];
}

SCENARIO(misaligned_shared_store, finds("misaligned")) {
  const Ints out(1, 0);
  store_pair_in_shared<<<1, 1>>>(faulty ? 1 : 2, out);
  EXPECT(out.at(0) == 7);
}

__global__ void read_neighbour_array(int shift, int* out) {
  __shared__ int first[32];
  __shared__ int second[32];
  first[threadIdx.x] = 1;
  second[threadIdx.x] = 2;
  __syncthreads();
  out[threadIdx.x] = first[threadIdx.x + shift] + second[31 - threadIdx.x];
}

SCENARIO(overrun_into_next_shared_array, finds("out-of-bounds")) {
  mentions("offset 128 of shared array first (128 bytes)");
  const Ints out(32);
  read_neighbour_array<<<1, 32>>>(faulty, out);
  EXPECT(out.at(31) == 3);
}

__global__ void reverse_in_dynamic_shared(int* values) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

SCENARIO(too_little_dynamic_shared_memory, finds("out-of-bounds")) {
  mentions("dynamic shared memory staged (64 bytes)");
  const Ints values(counting(64));
  reverse_in_dynamic_shared<<<1, 64, faulty ? 64 : 64 * sizeof(int)>>>(values);
  EXPECT(values.at(0) == 63);
}

__global__ void index_local_array(int index, int* out) {
  int squares[8];
  for (int i = 0; i < 8; ++i) squares[(i + *out) % 8] = i * i;
  *out = squares[index];
}

SCENARIO(local_overrun, finds("out-of-bounds")) {
  mentions("of the local memory of index_local_array");
  const Ints out(1, 0);
  index_local_array<<<1, 1>>>(faulty ? 20 : 7, out);
  EXPECT(out.at(0) == 49);
}

__global__ void index_two_local_arrays(int first, int second, int* out) {
  int ones[8];
  int twos[8];
  for (int i = 0; i < 8; ++i) {
    ones[(i + *out) % 8] = i;
    twos[(i + *out) % 8] = 2 * i;
  }
  *out = ones[first] + twos[second];
}

SCENARIO(overrun_into_next_local_array, finds("out-of-bounds")) {
  mentions("offset 32 of a local variable of index_two_local_arrays");
  const Ints out(1, 0);
  index_two_local_arrays<<<1, 1>>>(7 + faulty, 1, out);
  EXPECT(out.at(0) == 9);
}

SCENARIO(underrun_into_previous_local_array, finds("out-of-bounds")) {
  mentions("offset -4 of a local variable");
  const Ints out(1, 0);
  index_two_local_arrays<<<1, 1>>>(7, 0 - faulty, out);
  EXPECT(out.at(0) == 7);
}

__constant__ int primes[4] = {2, 3, 5, 7};
__device__ int evens[4] = {0, 2, 4, 6};

__global__ void index_tables(int prime, int even, int* out) { *out = primes[prime] + evens[even]; }

SCENARIO(constant_overrun, finds("out-of-bounds")) {
  mentions("offset 16 of primes (constant memory, 16 bytes)");
  const Ints out(1);
  index_tables<<<1, 1>>>(3 + faulty, 1, out);
  EXPECT(out.at(0) == 9);
}

SCENARIO(device_variable_overrun, finds("out-of-bounds")) {
  mentions("of evens (device memory, 16 bytes)");
  const Ints out(1);
  index_tables<<<1, 1>>>(0, 3 + faulty, out);
  EXPECT(out.at(0) == 8);
}

SCENARIO(managed_overrun, finds("out-of-bounds")) {
  int* out = nullptr;
  CHECK(cudaMallocManaged(&out, 10 * sizeof(int)));
  write_first<<<64, 256>>>(out, faulty ? 64 * 256 : 10);
  CHECK(cudaDeviceSynchronize());
  EXPECT(out[9] == 1);
  CHECK(cudaFree(out));
}

SCENARIO(registered_overrun, finds("out-of-bounds")) {
  std::vector<int> host(1024);
  CHECK(cudaHostRegister(host.data(), 10 * sizeof(int), cudaHostRegisterDefault));
  write_first<<<1, 32>>>(host.data(), faulty ? 32 : 10);
  CHECK(cudaDeviceSynchronize());
  EXPECT(host[9] == 1);
  CHECK(cudaHostUnregister(host.data()));
}

SCENARIO(null_pointer, finds("out-of-bounds")) {
  mentions("through a null pointer");
  const Ints out(1);
  fill<<<1, 1>>>(faulty ? nullptr : out.get(), 1);
  EXPECT(out.at(0) == 1);
}

SCENARIO(kernel_uses_freed_memory, finds("use-after-free")) {
  mentions("allocation 1 from cudaMalloc (device memory, 128 bytes, freed)");
  int* old = nullptr;
  CHECK(cudaMalloc(&old, 128));
  CHECK(cudaFree(old));
  const Ints fresh(32);
  fill<<<1, 32>>>(faulty ? old : fresh.get(), 3);
  EXPECT(fresh.at(0) == 3);
}

__global__ void use_heap(int index, bool frees_first, int* out) {
  int* const cells = static_cast<int*>(malloc(4 * sizeof(int)));
  cells[index] = 5;
  if (frees_first) free(cells);
  out[threadIdx.x] = *static_cast<volatile int*>(cells + 3);
  if (!frees_first) free(cells);
}

SCENARIO(device_heap_overrun, finds("out-of-bounds uninitialized")) {
  const Ints out(4);
  use_heap<<<1, 4>>>(3 + faulty, false, out);
  EXPECT(out.at(3) == 5);
}

SCENARIO(device_heap_use_after_free, finds("use-after-free")) {
  const Ints out(4);
  use_heap<<<1, 4>>>(3, faulty, out);
  EXPECT(out.at(3) == 5);
}

__global__ void share_heap_cells(bool waits, int* out) {
  __shared__ int* cells;
  if (threadIdx.x == 0) cells = static_cast<int*>(malloc(31 * sizeof(int)));
  __syncwarp();
  if (threadIdx.x < 31) cells[threadIdx.x] = 2;
  __syncwarp();
  out[threadIdx.x] = cells[30];
  if (waits) __syncwarp();
  if (threadIdx.x == 0) free(cells);
}

SCENARIO(device_heap_freed_while_in_use, finds("data-race")) {
  const Ints out(32);
  share_heap_cells<<<1, 32>>>(!faulty, out);
  EXPECT(out.at(31) == 2);
}

SCENARIO(kernel_touches_pageable_memory, finds("memory-kind")) {
  mentions("pageable memory at");
  std::vector<int> pageable(32);
  int* pinned = nullptr;
  CHECK(cudaMallocHost(&pinned, 32 * sizeof(int)));
  fill<<<1, 32>>>(pinned, 5);
  increment<<<1, 32>>>(pinned, faulty ? pageable.data() : pinned);
  CHECK(cudaDeviceSynchronize());
  EXPECT(pinned[31] == 6);
  CHECK(cudaFreeHost(pinned));
}
