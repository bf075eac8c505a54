// What the runtime answers, for each kind of memory and at the edges. The expected answers are
// those of the real runtime, which must pass these too.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "scenario.cuh"

namespace facts {

enum Kind { pageable, pinned, registered, managed, device };
constexpr Kind kinds[] = {pageable, pinned, registered, managed, device};

/// One int of a kind. It is never freed, since some scenarios end the context.
int* allocate(Kind kind) {
  void* memory = nullptr;
  if (kind == pageable || kind == registered) memory = std::aligned_alloc(4096, 65536);
  if (kind == registered) CHECK(cudaHostRegister(memory, 4096, cudaHostRegisterDefault));
  if (kind == pinned) CHECK(cudaMallocHost(&memory, sizeof(int)));
  if (kind == managed) CHECK(cudaMallocManaged(&memory, sizeof(int)));
  if (kind == device) CHECK(cudaMalloc(&memory, sizeof(int)));
  return static_cast<int*>(memory);
}

void put(int* to, int value) { CHECK(cudaMemcpy(to, &value, sizeof value, cudaMemcpyDefault)); }

int get(const int* from) {
  int value = 0;
  CHECK(cudaMemcpy(&value, from, sizeof value, cudaMemcpyDefault));
  return value;
}

cudaPointerAttributes attributes_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  CHECK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes;
}

template <class Action>
int status_of_child(Action action) {
  const pid_t child = fork();
  if (child == 0) _exit(action());
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

SCENARIO(copies_refuse_only_pageable_memory_labelled_device, answers("memory-kind warning:leak")) {
  for (const Kind from_kind : kinds) {
    for (const Kind to_kind : kinds) {
      int* const from = allocate(from_kind);
      int* const to = allocate(to_kind);
      for (int label = cudaMemcpyHostToHost; label <= cudaMemcpyDefault; ++label) {
        const bool from_device =
            label == cudaMemcpyDeviceToHost || label == cudaMemcpyDeviceToDevice;
        const bool to_device = label == cudaMemcpyHostToDevice || label == cudaMemcpyDeviceToDevice;
        const bool refused =
            (from_device && from_kind == pageable) || (to_device && to_kind == pageable);
        put(from, 1);
        put(to, 2);
        EXPECT(cudaMemcpy(to, from, sizeof(int), static_cast<cudaMemcpyKind>(label)) ==
               (refused ? cudaErrorInvalidValue : cudaSuccess));
        EXPECT(get(to) == (refused ? 2 : 1));
      }
    }
  }
}

SCENARIO(each_kind_of_memory, answers("memory-kind warning:leak")) {
  constexpr cudaMemoryType types[] = {cudaMemoryTypeUnregistered, cudaMemoryTypeHost,
                                      cudaMemoryTypeHost, cudaMemoryTypeManaged,
                                      cudaMemoryTypeDevice};
  for (const Kind kind : kinds) {
    int* const memory = allocate(kind);
    const cudaPointerAttributes attributes = attributes_of(memory);
    EXPECT(attributes.type == types[kind] && attributes.device == (kind == pageable ? -2 : 0));
    EXPECT((attributes.devicePointer == nullptr) == (kind == pageable));
    EXPECT((attributes.hostPointer == nullptr) == (kind == device));
    EXPECT(cudaMemset(memory, 0, sizeof(int)) ==
           (kind == pageable ? cudaErrorInvalidValue : cudaSuccess));
    if (kind != pageable) fill<<<1, 1>>>(memory, 3);
    CHECK(cudaDeviceSynchronize());
    if (kind != pageable && kind != device) EXPECT(*memory == 3);
    EXPECT(cudaFree(memory) == (kind >= managed ? cudaSuccess : cudaErrorInvalidValue));
  }
}

SCENARIO(host_read_of_device_memory_is_a_segmentation_fault, answers("memory-kind")) {
  const Ints memory(1, 0);
  const int status = status_of_child([&] { return *static_cast<volatile int*>(memory.get()); });
  EXPECT(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
}

SCENARIO(edges_of_allocations, answers("cuda-error out-of-bounds use-after-free")) {
  char* memory = nullptr;
  EXPECT(attributes_of(nullptr).type == cudaMemoryTypeUnregistered);
  CHECK(cudaMalloc(&memory, 0));
  EXPECT(memory == nullptr);
  EXPECT(cudaMalloc(&memory, size_t{1} << 50) == cudaErrorMemoryAllocation);
  CHECK(cudaMalloc(&memory, 8));
  EXPECT(reinterpret_cast<uintptr_t>(memory) % 512 == 0);
  EXPECT(attributes_of(memory + 8).type == cudaMemoryTypeUnregistered);
  char host[12] = {};
  CHECK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  EXPECT(cudaMemcpy(memory, nullptr, 8, cudaMemcpyHostToDevice) == cudaErrorInvalidValue);
  EXPECT(cudaMemcpy(memory, host, 12, cudaMemcpyHostToDevice) == cudaErrorInvalidValue);
  EXPECT(cudaFree(memory + 4) == cudaErrorInvalidValue);
  CHECK(cudaFree(memory));
  EXPECT(attributes_of(memory).type == cudaMemoryTypeUnregistered);
  EXPECT(cudaFree(memory) == cudaErrorInvalidValue);
}

SCENARIO(write_just_past_the_end_is_no_error, answers("out-of-bounds")) {
  const Ints memory(1);
  fill<<<1, 2>>>(memory, 1);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}

static void expect_sticky(cudaError_t error) {
  void* memory = nullptr;
  CHECK(cudaGetLastError());
  EXPECT(cudaDeviceSynchronize() == error);
  EXPECT(cudaMalloc(&memory, 4) == error);
}

SCENARIO(write_through_null_ends_the_context, answers("out-of-bounds")) {
  fill<<<1, 1>>>(nullptr, 1);
  expect_sticky(cudaErrorIllegalAddress);
}

SCENARIO(write_to_pageable_memory_ends_the_context, answers("memory-kind")) {
  fill<<<1, 1>>>(allocate(pageable), 1);
  expect_sticky(cudaErrorIllegalAddress);
}

static __global__ void write_double(char* at) { *reinterpret_cast<double*>(at) = 1; }

SCENARIO(misaligned_write_ends_the_context, answers("misaligned")) {
  const DeviceArray<char> memory(16);
  write_double<<<1, 1>>>(memory.get() + 4);
  expect_sticky(cudaErrorMisalignedAddress);
}

static __global__ void do_nothing() {}

SCENARIO(limits_of_a_launch, runs_clean()) {
  const auto status = [](dim3 grid, dim3 block, size_t shared_bytes) {
    do_nothing<<<grid, block, shared_bytes>>>();
    const cudaError_t launched = cudaGetLastError();
    CHECK(cudaDeviceSynchronize());
    return launched;
  };
  const cudaError_t bad =
      CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
  EXPECT(status(0, 1, 0) == bad && status(1, 0, 0) == bad && status(1, 1025, 0) == bad);
  EXPECT(status(1, {1, 1, 65}, 0) == bad && status({1, 65536}, 1, 0) == bad);
  EXPECT(status(1, 1, 49152) == cudaSuccess && status(1, 1, 49153) == cudaErrorInvalidValue);
  cudaDeviceProp properties{};
  CHECK(cudaGetDeviceProperties(&properties, 0));
  EXPECT(properties.major != 9 ||
         (properties.pageableMemoryAccess == 0 && properties.sharedMemPerBlockOptin == 232448));
  EXPECT(std::strcmp(cudaGetErrorName(cudaErrorNotReady), "cudaErrorNotReady") == 0);
  EXPECT(std::strcmp(cudaGetErrorString(cudaErrorInvalidValue), "invalid argument") == 0);
}

SCENARIO(child_forked_after_the_start_cannot_use_cuda, runs_clean()) {
  CHECK(cudaFree(nullptr));
  void* memory = nullptr;
  EXPECT(status_of_child([&] { return cudaMalloc(&memory, 4) != cudaErrorInitializationError; }) ==
         0);
}

}  // namespace facts
