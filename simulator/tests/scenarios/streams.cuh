// Order between streams, the host and graphs.
#pragma once

#include <atomic>
#include <thread>

#include "scenario.cuh"

class Stream {
 public:
  explicit Stream(unsigned flags = cudaStreamNonBlocking) {
    CHECK(cudaStreamCreateWithFlags(&handle_, flags));
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { cudaStreamDestroy(handle_); }
  operator cudaStream_t() const { return handle_; }

 private:
  cudaStream_t handle_ = nullptr;
};

inline void make_wait(cudaStream_t waiter, cudaStream_t awaited) {
  cudaEvent_t event = nullptr;
  CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  CHECK(cudaEventRecord(event, awaited));
  CHECK(cudaStreamWaitEvent(waiter, event));
  CHECK(cudaEventDestroy(event));
}

SCENARIO(race_between_streams, finds("stream-race")) {
  mentions("written by kernel fill on non-blocking stream 1");
  mentions("read by kernel increment on non-blocking stream 2");
  const Stream producer, consumer;
  const Ints values(32), out(32);
  fill<<<1, 32, 0, producer>>>(values, 1);
  if (!faulty) make_wait(consumer, producer);
  increment<<<1, 32, 0, consumer>>>(values, out);
  EXPECT(out.at(0) == 2);
}

SCENARIO(event_recorded_too_early, finds("stream-race")) {
  const Stream producer, consumer;
  const Ints values(32), out(32);
  if (faulty) make_wait(consumer, producer);
  fill<<<1, 32, 0, producer>>>(values, 1);
  if (!faulty) CHECK(cudaStreamSynchronize(producer));
  increment<<<1, 32, 0, consumer>>>(values, out);
  EXPECT(out.at(0) == 2);
}

SCENARIO(default_stream_orders_blocking_streams_only, finds("stream-race")) {
  mentions("read by cudaMemcpy on the default stream");
  const Stream stream(faulty ? cudaStreamNonBlocking : cudaStreamDefault);
  const Ints values(32);
  int host = 0;
  fill<<<1, 32, 0, stream>>>(values, 1);
  CHECK(cudaMemcpy(&host, values, sizeof host, cudaMemcpyDeviceToHost));
  EXPECT(host == 1);
}

SCENARIO(free_synchronizes_and_memset_does_not, finds("stream-race")) {
  const Stream stream;
  const Ints values(32), out(32);
  void* scratch = nullptr;
  CHECK(cudaMalloc(&scratch, 4));
  CHECK(cudaMemset(values, 0, 32 * sizeof(int)));
  if (!faulty) CHECK(cudaFree(scratch));
  increment<<<1, 32, 0, stream>>>(values, out);
  if (faulty) CHECK(cudaFree(scratch));
  EXPECT(out.at(0) == 1);
}

__global__ void fill_every_other(int* out, int* launches) {
  out[2 * threadIdx.x] = 1;
  if (threadIdx.x == 0) atomicAdd(launches, 1);
}

SCENARIO(streams_share_an_array_but_no_bytes, finds("stream-race")) {
  const Stream one, other;
  const Ints values(66), launches(1, 0);
  fill_every_other<<<1, 32, 0, one>>>(values, launches);
  fill_every_other<<<1, 32, 0, other>>>(values.get() + 1 + faulty, launches);
  EXPECT(values.at(63) == 1 && launches.at(0) == 2);
}

SCENARIO(copy_overlaps_itself, finds("stream-race")) {
  mentions("the source and the destination of cudaMemcpy overlap at offset 12 of");
  const Ints values(counting(8));
  CHECK(cudaMemcpy(values.get() + 4 - faulty, values, 4 * sizeof(int), cudaMemcpyDeviceToDevice));
  EXPECT(values.at(7) == 3);
}

SCENARIO(freed_in_another_streams_order, finds("stream-race")) {
  const Stream owner, user;
  int* values = nullptr;
  CHECK(cudaMallocAsync(&values, 32 * sizeof(int), owner));
  make_wait(user, owner);
  fill<<<1, 32, 0, user>>>(values, 1);
  if (!faulty) make_wait(owner, user);
  CHECK(cudaFreeAsync(values, owner));
  CHECK(cudaDeviceSynchronize());
}

SCENARIO(host_function_holds_its_stream, runs_clean()) {
  const Stream stream;
  const Ints values(32, 0);
  fill<<<1, 32>>>(values, 1);
  CHECK(cudaDeviceSynchronize());
  std::atomic<bool> open = false;
  const auto wait = [](void* gate) {
    while (!*static_cast<std::atomic<bool>*>(gate)) std::this_thread::yield();
  };
  CHECK(cudaLaunchHostFunc(stream, wait, &open));
  fill<<<1, 32, 0, stream>>>(values, 2);
  EXPECT(cudaStreamQuery(stream) == cudaErrorNotReady);
  open = true;
  EXPECT(values.at(0) == 2);
}

__global__ void answer_host(volatile int* cells) {
  while (cells[0] == 0) {
  }
  cells[1] = 1;
}

SCENARIO(kernel_waits_for_the_host, finds("hang")) {
  int* cells = nullptr;
  CHECK(cudaHostAlloc(&cells, 2 * sizeof(int), cudaHostAllocMapped));
  volatile int* const shared = cells;
  shared[0] = shared[1] = 0;
  answer_host<<<1, 1>>>(cells);
  if (faulty) CHECK(cudaDeviceSynchronize());
  shared[0] = 1;
  while (shared[1] == 0) std::this_thread::yield();
  CHECK(cudaFreeHost(cells));
}

SCENARIO(captured_graph_with_branches, finds("stream-race")) {
  mentions("of a graph");
  const Stream trunk, branch;
  const Ints left(32), right(32), count(32, 0);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  int* scratch = nullptr;
  CHECK(cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal));
  CHECK(cudaMallocAsync(&scratch, 32 * sizeof(int), trunk));
  increment<<<1, 32, 0, trunk>>>(count, scratch);
  make_wait(branch, trunk);
  increment<<<1, 32, 0, trunk>>>(scratch, left);
  increment<<<1, 32, 0, branch>>>(faulty ? left.get() : scratch, right);
  make_wait(trunk, branch);
  CHECK(cudaMemcpyAsync(count, right, 32 * sizeof(int), cudaMemcpyDeviceToDevice, trunk));
  CHECK(cudaFreeAsync(scratch, trunk));
  CHECK(cudaStreamEndCapture(trunk, &graph));
  EXPECT(count.at(0) == 0);
  CHECK(cudaGraphInstantiate(&executable, graph, 0));
  CHECK(cudaGraphDestroy(graph));
  for (int replay = 0; replay < 3; ++replay) CHECK(cudaGraphLaunch(executable, trunk));
  EXPECT(count.at(31) == 6);
  CHECK(cudaGraphExecDestroy(executable));
}

SCENARIO(graph_built_node_by_node, finds("stream-race")) {
  const Ints values(32, 0), out(32), other(32);
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t filling = nullptr;
  cudaGraphNode_t adding = nullptr;
  cudaGraphExec_t executable = nullptr;
  const cudaMemsetParams pattern{values, 0, 7, sizeof(int), 32, 1};
  int* pointers[] = {values, out};
  void* arguments[] = {&pointers[0], &pointers[1]};
  const cudaKernelNodeParams kernel{
      reinterpret_cast<void*>(increment), 1, 32, 0, arguments, nullptr};
  CHECK(cudaGraphCreate(&graph, 0));
  CHECK(cudaGraphAddMemsetNode(&filling, graph, nullptr, 0, &pattern));
  CHECK(cudaGraphAddKernelNode(&adding, graph, &filling, faulty ? 0 : 1, &kernel));
  CHECK(cudaGraphInstantiate(&executable, graph, 0));
  CHECK(cudaGraphLaunch(executable, nullptr));
  pointers[1] = other;
  CHECK(cudaGraphExecKernelNodeSetParams(executable, adding, &kernel));
  CHECK(cudaGraphLaunch(executable, nullptr));
  EXPECT(out.at(0) == 8 && other.at(31) == 8);
  CHECK(cudaGraphExecDestroy(executable));
  CHECK(cudaGraphDestroy(graph));
}

__device__ int graph_results[32];

SCENARIO(graph_that_allocates_and_frees, finds("stream-race")) {
  constexpr size_t bytes = sizeof graph_results;
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t allocating = nullptr, filling = nullptr, copying = nullptr, freeing = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaMemAllocNodeParams scratch{};
  scratch.poolProps.allocType = cudaMemAllocationTypePinned;
  scratch.poolProps.location = {cudaMemLocationTypeDevice, 0};
  scratch.bytesize = bytes;
  CHECK(cudaGraphCreate(&graph, 0));
  CHECK(cudaGraphAddMemAllocNode(&allocating, graph, nullptr, 0, &scratch));
  int value = 8;
  void* arguments[] = {&scratch.dptr, &value};
  const cudaKernelNodeParams kernel{reinterpret_cast<void*>(fill), 1, 32, 0, arguments, nullptr};
  CHECK(cudaGraphAddKernelNode(&filling, graph, &allocating, 1, &kernel));
  CHECK(cudaGraphAddMemcpyNodeToSymbol(&copying, graph, &filling, 1, graph_results, scratch.dptr,
                                       bytes, 0, cudaMemcpyDeviceToDevice));
  CHECK(cudaGraphAddMemFreeNode(&freeing, graph, faulty ? &filling : &copying, 1, scratch.dptr));
  cudaGraphInstantiateParams parameters{};
  CHECK(cudaGraphInstantiateWithParams(&executable, graph, &parameters));
  for (int replay = 0; replay < 2; ++replay) CHECK(cudaGraphLaunch(executable, nullptr));
  value = 0;
  CHECK(cudaMemcpyFromSymbol(&value, graph_results, sizeof value, bytes - sizeof value));
  EXPECT(value == 8);
  CHECK(cudaGraphExecDestroy(executable));
  CHECK(cudaGraphDestroy(graph));
}

SCENARIO(capture_into_a_built_graph, finds("stream-race")) {
  const Stream stream;
  const Ints values(32, 0), out(32);
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t filling = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaGraphNodeParams pattern{};
  pattern.type = cudaGraphNodeTypeMemset;
  pattern.memset = {values, 0, 7, sizeof(int), 32, 1};
  CHECK(cudaGraphCreate(&graph, 0));
#if CUDART_VERSION >= 13000
  CHECK(cudaGraphAddNode(&filling, graph, nullptr, nullptr, 0, &pattern));
#else
  CHECK(cudaGraphAddNode(&filling, graph, nullptr, 0, &pattern));
#endif
  CHECK(cudaStreamBeginCaptureToGraph(stream, graph, &filling, nullptr, faulty ? 0 : 1,
                                      cudaStreamCaptureModeGlobal));
  increment<<<1, 32, 0, stream>>>(values, out);
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphInstantiate(&executable, graph, 0));
  CHECK(cudaGraphLaunch(executable, stream));
  EXPECT(out.at(31) == 8);
  CHECK(cudaGraphExecDestroy(executable));
  CHECK(cudaGraphDestroy(graph));
}

SCENARIO(synchronizing_spoils_a_capture, runs_clean()) {
  const Stream stream;
  cudaGraph_t graph = nullptr;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  EXPECT(cudaStreamSynchronize(stream) == cudaErrorStreamCaptureUnsupported);
  EXPECT(cudaStreamEndCapture(stream, &graph) == cudaErrorStreamCaptureInvalidated);
}

SCENARIO(several_host_threads, runs_clean()) {
  std::thread threads[4];
  for (int t = 0; t < 4; ++t) {
    threads[t] = std::thread([t] {
      const Stream stream;
      const Ints values(64, t);
      for (int i = 0; i < 50; ++i) increment<<<2, 32, 0, stream>>>(values, values);
      EXPECT(values.at(63) == t + 50);
    });
  }
  for (std::thread& thread : threads) thread.join();
}
