// The card holds kernels to the limits that it states.
#pragma once

#include "scenario.cuh"

/// It keeps 48 doubles at a time, and so needs more than 64 registers.
__global__ void hold_many_values(int rounds, double* out) {
  double values[48];
#pragma unroll
  for (int i = 0; i < 48; ++i) values[i] = i;
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < 48; ++i) values[i] += values[(i + 7) % 48] * threadIdx.x;
  }
  double sum = 0;
#pragma unroll
  for (int i = 0; i < 48; ++i) sum += values[i];
  out[threadIdx.x] = sum;
}

#ifndef __CUDACC_DEBUG__
constexpr bool keeps_arrays_in_registers = true;
#else
constexpr bool keeps_arrays_in_registers = false;
#endif

SCENARIO(block_needs_its_registers, finds(keeps_arrays_in_registers ? "cuda-error" : "")) {
  mentions("cudaErrorLaunchOutOfResources (each thread needs");
  cudaFuncAttributes attributes{};
  CHECK(cudaFuncGetAttributes(&attributes, hold_many_values));
  int blocks = -1;
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, hold_many_values, 1024, 0));
  EXPECT(!keeps_arrays_in_registers ||
         (attributes.numRegs > 64 && attributes.maxThreadsPerBlock < 1024 && blocks == 0));
  const DeviceArray<double> out(1024);
  hold_many_values<<<1, faulty ? 1024 : attributes.maxThreadsPerBlock>>>(0, out);
  if (!faulty) EXPECT(out.at(0) == 47 * 24);
}

template <int alignment>
__global__ void load_floats_as_a_vector(int index, float* out) {
  alignas(alignment) __shared__ float values[33];
  values[threadIdx.x] = 2;
  __syncthreads();
  const float4 four = reinterpret_cast<const float4*>(values)[index];
  out[threadIdx.x] = four.x * four.y + four.z * four.w;
}

SCENARIO(shared_array_is_aligned_as_declared, finds("misaligned")) {
  const DeviceArray<float> out(32);
  (faulty ? load_floats_as_a_vector<4> : load_floats_as_a_vector<16>)<<<1, 32>>>(1, out);
  EXPECT(out.at(0) == 8);
}

__global__ void meet_all_blocks(int* arrived) {
  if (threadIdx.x != 0) return;
  atomicAdd(arrived, 1);
  while (*static_cast<volatile int*>(arrived) != gridDim.x) {
  }
}

SCENARIO(card_holds_the_blocks_that_it_states,
         finds("hang").with("WARPCHECK_MULTIPROCESSORS=3").simulated_only()) {
  mentions("1 block cannot start, as 24 fill the card");
  int multiprocessors = 0;
  int blocks = 0;
  CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, meet_all_blocks, 256, 0));
  const Ints arrived(1, 0);
  meet_all_blocks<<<multiprocessors * blocks + faulty, 256>>>(arrived);
  EXPECT(arrived.at(0) == 24);
}
