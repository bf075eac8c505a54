// What host code does wrong with memory and launches.
#pragma once

#include <cassert>

#include "scenario.cuh"

SCENARIO(mislabelled_copy, finds("memory-kind").on_gpu_too()) {
  mentions(
      "cudaMemcpy of 16 bytes: src is offset 0 of allocation 1 from cudaMalloc (device memory, "
      "16 bytes), but cudaMemcpyHostToDevice labels it host memory");
  const Ints from(4, 9), to(4);
  CHECK(cudaMemcpy(to, from, 16, faulty ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToDevice));
  EXPECT(to.at(3) == 9);
}

SCENARIO(pageable_memory_labelled_device, finds("memory-kind").on_gpu_too()) {
  const Ints device(4, 9);
  int host[4] = {};
  CHECK(cudaMemcpyAsync(host, device, 16, faulty ? cudaMemcpyHostToDevice : cudaMemcpyDefault));
  EXPECT(host[3] == 9);
}

SCENARIO(host_reads_device_memory, finds("memory-kind").on_gpu_too()) {
  mentions("host code reads offset 12 of allocation 1 from cudaMalloc (device memory, 16 bytes)");
  const Ints device(4, 9);
  EXPECT((faulty ? device.get()[3] : device.at(3)) == 9);
}

SCENARIO(copy_past_the_end, finds("out-of-bounds").on_gpu_too()) {
  mentions("runs 4 bytes past its end");
  const Ints device(4);
  const int host[5] = {};
  CHECK(cudaMemcpy(device, host, faulty ? 20 : 16, cudaMemcpyHostToDevice));
}

SCENARIO(memset_before_the_start, finds("out-of-bounds").on_gpu_too()) {
  const Ints device(4);
  CHECK(cudaMemset(device.get() - faulty, 0, 16));
}

SCENARIO(pitched_copy_past_the_end, finds("out-of-bounds").on_gpu_too()) {
  void* device = nullptr;
  size_t pitch = 0;
  CHECK(cudaMallocPitch(&device, &pitch, 12, 3));
  const std::vector<int> host = counting(12);
  CHECK(cudaMemcpy2D(device, pitch, host.data(), 12, 12, 3 + faulty, cudaMemcpyHostToDevice));
  int column[3] = {};
  CHECK(
      cudaMemcpy2D(column, 4, static_cast<int*>(device) + 1, pitch, 4, 3, cudaMemcpyDeviceToHost));
  EXPECT(column[0] == 1 && column[1] == 4 && column[2] == 7);
  CHECK(cudaFree(device));
}

__constant__ int coefficients[4];

SCENARIO(copy_past_a_symbol, finds("out-of-bounds").on_gpu_too()) {
  int host[4] = {1, 2, 3, 4};
  CHECK(cudaMemcpyToSymbol(coefficients, host, 12, faulty ? 8 : 4));
  CHECK(cudaMemcpyFromSymbol(host, coefficients, 16));
  EXPECT(host[0] == 0 && host[3] == 3);
}

SCENARIO(copy_from_freed_memory, finds("use-after-free").on_gpu_too()) {
  int* device = nullptr;
  int host = 0;
  CHECK(cudaMalloc(&device, 4));
  if (faulty) CHECK(cudaFree(device));
  CHECK(cudaMemcpy(&host, device, 4, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device));
}

SCENARIO(double_free, finds("use-after-free").on_gpu_too()) {
  void* device = nullptr;
  CHECK(cudaMalloc(&device, 4));
  CHECK(cudaFree(device));
  CHECK(cudaFree(faulty ? device : nullptr));
}

SCENARIO(leak, finds("warning:leak").on_gpu_too()) {
  mentions("without freeing 100 bytes in 1 allocation");
  void* device = nullptr;
  CHECK(cudaMalloc(&device, 100));
  if (!faulty) CHECK(cudaFree(device));
}

SCENARIO(unchecked_launch_error, finds("cuda-error").on_gpu_too()) {
  mentions("the launch of kernel fill(int*, int) failed");
  const Ints out(2048);
  fill<<<1, 2048>>>(out, 1);
  if (!faulty) EXPECT(cudaGetLastError() != cudaSuccess);
  CHECK(cudaDeviceSynchronize());
}

__global__ void assert_positive(int value) { assert(value > 0); }

SCENARIO(failed_assertion, finds("cuda-error")) {
  mentions("the assertion `value > 0` failed");
  assert_positive<<<1, 4>>>(!faulty);
  EXPECT(cudaDeviceSynchronize() == (faulty ? cudaErrorAssert : cudaSuccess));
}

SCENARIO(full_card, runs_clean().simulated_only().with("WARPCHECK_MEMORY_LIMIT=1048576")) {
  size_t free = 0;
  size_t total = 0;
  void* more = nullptr;
  {
    const DeviceArray<char> most(1000000);
    CHECK(cudaMemGetInfo(&free, &total));
    EXPECT(total == 1048576 && free <= 48576);
    EXPECT(cudaMalloc(&more, free + 1) == cudaErrorMemoryAllocation);
  }
  CHECK(cudaMalloc(&more, free + 1));
  CHECK(cudaFree(more));
}

__global__ void use_tensor_cores(bool wanted, unsigned* out) {
  if (wanted) asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(*out));
}

SCENARIO(unsupported_instruction, finds("unsupported")) {
  mentions("the simulator lacks the instruction `movmatrix.sync.aligned.m8n8.trans.b16");
  const DeviceArray<unsigned> out(1, 1U);
  use_tensor_cores<<<1, 32>>>(faulty, out);
  EXPECT(out.at(0) == 1);
}

SCENARIO(unsupported_call, finds("unsupported")) {
  mentions("the simulator lacks the runtime call cudaFreeArray");
  CHECK(faulty ? cudaFreeArray(nullptr) : cudaFree(nullptr));
}
