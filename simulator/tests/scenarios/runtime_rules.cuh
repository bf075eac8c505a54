// What the runtime's documentation does not promise, and what it forbids.
#pragma once

#include <functional>

#include "streams.cuh"

SCENARIO(upload_from_pageable_memory_returns_early, finds("stream-race")) {
  mentions("written by cudaMemcpy on the default stream");
  const Stream stream;
  const Ints in(32), out(32);
  CHECK(cudaMemcpy(in, counting(32).data(), 32 * sizeof(int), cudaMemcpyHostToDevice));
  if (!faulty) CHECK(cudaStreamSynchronize(nullptr));
  increment<<<1, 32, 0, stream>>>(in, out);
  EXPECT(out.at(31) == 32);
}

SCENARIO(freeing_pool_memory_does_not_wait, finds("stream-race")) {
  mentions("written by cudaFree on the host");
  const Stream stream;
  int* used = nullptr;
  int* unused = nullptr;
  CHECK(cudaMallocAsync(&used, 32 * sizeof(int), stream));
  fill<<<1, 32, 0, stream>>>(used, 1);
  if (!faulty) CHECK(cudaStreamSynchronize(stream));
  CHECK(cudaFree(used));
  CHECK(cudaMallocAsync(&unused, sizeof(int), stream));
  CHECK(cudaFree(unused));
}

SCENARIO(query_gives_order_only_when_it_succeeds, finds("stream-race")) {
  const Stream producer, consumer;
  const Ints values(32), out(32);
  fill<<<1, 32, 0, producer>>>(values, 1);
  while (cudaStreamQuery(producer) != cudaSuccess && !faulty) {
  }
  increment<<<1, 32, 0, consumer>>>(values, out);
  EXPECT(out.at(0) == 2);
}

SCENARIO(race_with_the_first_of_many_launches, finds("stream-race")) {
  const Stream producer, consumer;
  const Ints values(5000), out(1);
  for (int i = 0; i < 5000; ++i) fill<<<1, 1, 0, producer>>>(values.get() + i, i);
  if (!faulty) make_wait(consumer, producer);
  increment<<<1, 1, 0, consumer>>>(values.get() + 2, out);
  EXPECT(out.at(0) == 3);
}

SCENARIO(only_callbacks_run_after_a_fault, answers("out-of-bounds")) {
  static std::atomic<int> told = cudaSuccess;
  static std::atomic<bool> has_run = false;
  fill<<<1, 1>>>(nullptr, 1);
  CHECK(cudaLaunchHostFunc(nullptr, [](void*) { has_run = true; }, nullptr));
  CHECK(cudaStreamAddCallback(
      nullptr, [](cudaStream_t, cudaError_t status, void*) { told = status; }, nullptr, 0));
  EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
  for (int wait = 0; wait < 5000 && told == cudaSuccess; ++wait)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  EXPECT(told == cudaErrorIllegalAddress && !has_run);
}

/// Makes the call while a stream captures. True if it gives that error, and spoils the capture if
/// so.
inline bool gives_during_capture(cudaStreamCaptureMode mode, cudaError_t expected,
                                 const std::function<cudaError_t(cudaStream_t)>& call) {
  const Stream capturing;
  CHECK(cudaStreamBeginCapture(capturing, mode));
  const cudaError_t error = call(capturing);
  cudaGraph_t graph = nullptr;
  const cudaError_t ended = cudaStreamEndCapture(capturing, &graph);
  if (graph != nullptr) CHECK(cudaGraphDestroy(graph));
  cudaGetLastError();
  std::printf("the call gives %s, and the end %s\n", cudaGetErrorName(error),
              cudaGetErrorName(ended));
  return error == expected &&
         ended == (error == cudaSuccess ? cudaSuccess : cudaErrorStreamCaptureInvalidated);
}

SCENARIO(capture_forbids_calls_that_it_cannot_record, runs_clean()) {
  constexpr cudaError_t refused = cudaErrorStreamCaptureUnsupported;
  const Stream other;
  cudaEvent_t event = nullptr;
  CHECK(cudaEventCreate(&event));
  CHECK(cudaEventRecord(event, other));
  CHECK(cudaDeviceSynchronize());
  static char buffer[64];
  void* memory = nullptr;
  void* managed = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  CHECK(cudaMallocManaged(&managed, 4));
  CHECK(cudaGraphCreate(&graph, 0));
  int wrong = 0;
  const auto unless_relaxed = [&](const std::function<cudaError_t(cudaStream_t)>& call) {
    wrong += !gives_during_capture(cudaStreamCaptureModeGlobal, refused, call);
    wrong += !gives_during_capture(cudaStreamCaptureModeRelaxed, cudaSuccess, call);
  };
  const auto always = [&](const std::function<cudaError_t(cudaStream_t)>& call) {
    wrong += !gives_during_capture(cudaStreamCaptureModeGlobal, refused, call);
    wrong += !gives_during_capture(cudaStreamCaptureModeRelaxed, refused, call);
  };
  unless_relaxed([&](cudaStream_t) { return cudaStreamSynchronize(other); });
  unless_relaxed([&](cudaStream_t) { return cudaStreamQuery(other); });
  unless_relaxed([&](cudaStream_t) { return cudaEventSynchronize(event); });
  unless_relaxed([&](cudaStream_t) { return cudaEventQuery(event); });
  unless_relaxed([](cudaStream_t) {
    const cudaError_t error = cudaHostRegister(buffer, sizeof buffer, 0);
    return error != cudaSuccess ? error : cudaHostUnregister(buffer);
  });
  unless_relaxed([](cudaStream_t) { return cudaFree(nullptr); });
  unless_relaxed([](cudaStream_t) { return cudaDeviceSetLimit(cudaLimitStackSize, 2048); });
  unless_relaxed([&](cudaStream_t) { return cudaMallocAsync(&memory, 4, other); });
  unless_relaxed([&](cudaStream_t) { return cudaFreeAsync(memory, other); });
  unless_relaxed([&](cudaStream_t) { return cudaGraphInstantiate(&executable, graph); });
  always([&](cudaStream_t stream) { return cudaGraphLaunch(executable, stream); });
  always([&](cudaStream_t stream) { return cudaStreamAttachMemAsync(stream, managed); });
  always([](cudaStream_t) { return cudaDeviceSynchronize(); });
  always([](cudaStream_t stream) {
    return cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 0);
  });
  CHECK(cudaEventDestroy(event));
  CHECK(cudaFree(managed));
  EXPECT(wrong == 0);
}

SCENARIO(unknown_flags_are_refused, runs_clean()) {
  void* memory = nullptr;
  cudaEvent_t event = nullptr;
  cudaGraph_t graph = nullptr;
  EXPECT(cudaMallocManaged(&memory, 4, 0) == cudaErrorInvalidValue);
  EXPECT(cudaHostAlloc(&memory, 4, 0x100) == cudaErrorInvalidValue);
  EXPECT(cudaEventCreateWithFlags(&event, cudaEventInterprocess) == cudaErrorInvalidValue);
  EXPECT(cudaEventCreateWithFlags(&event, 0x100) == cudaErrorInvalidValue);
  EXPECT(cudaGraphCreate(&graph, 1) == cudaErrorInvalidValue);
  CHECK(cudaEventCreate(&event));
  EXPECT(cudaEventRecordWithFlags(event, nullptr, 2) == cudaErrorInvalidValue);
  EXPECT(cudaEventRecordWithFlags(event, nullptr, cudaEventRecordExternal) ==
         cudaErrorIllegalState);
  EXPECT(cudaStreamWaitEvent(nullptr, event, cudaEventWaitExternal) == cudaErrorIllegalState);
}

SCENARIO(free_node_frees_when_its_graph_runs, finds("use-after-free")) {
  cudaMemAllocNodeParams asked{};
  asked.bytesize = 64;
  asked.poolProps.allocType = cudaMemAllocationTypePinned;
  asked.poolProps.location.type = cudaMemLocationTypeDevice;
  cudaGraph_t graphs[2] = {};
  cudaGraphExec_t allocates = nullptr;
  cudaGraphExec_t frees = nullptr;
  cudaGraphNode_t node = nullptr;
  for (cudaGraph_t& graph : graphs) CHECK(cudaGraphCreate(&graph, 0));
  CHECK(cudaGraphAddMemAllocNode(&node, graphs[0], nullptr, 0, &asked));
  CHECK(cudaGraphInstantiate(&allocates, graphs[0]));
  CHECK(cudaGraphLaunch(allocates, nullptr));
  CHECK(cudaDeviceSynchronize());
  EXPECT(cudaGraphLaunch(allocates, nullptr) == cudaErrorInvalidValue);
  CHECK(cudaFreeAsync(asked.dptr, nullptr));
  CHECK(cudaGraphAddMemFreeNode(&node, graphs[1], nullptr, 0, asked.dptr));
  CHECK(cudaGraphInstantiate(&frees, graphs[1]));
  if (!faulty) CHECK(cudaGraphLaunch(allocates, nullptr));
  CHECK(cudaGraphLaunch(frees, nullptr));
  CHECK(cudaDeviceSynchronize());
}

SCENARIO(leak_before_a_reset, finds("warning:leak")) {
  mentions("the program resets the device without freeing 12 bytes");
  void* memory = nullptr;
  CHECK(cudaMalloc(&memory, 12));
  if (!faulty) CHECK(cudaFree(memory));
  CHECK(cudaDeviceReset());
}
