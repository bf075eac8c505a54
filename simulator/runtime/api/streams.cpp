// Streams, events, host functions and capture.
#include "runtime/streams.hpp"

#include "runtime/entry.hpp"
#include "runtime/work_queue.hpp"

namespace warpcheck::sim {
namespace {

constexpr int greatest_priority = -5;

constexpr auto create_stream = [](cudaStream_t* stream, unsigned flags = 0, int priority = 0) {
  require(flags <= cudaStreamNonBlocking);
  out(stream) = streams().create_stream(flags, std::clamp(priority, greatest_priority, 0));
};

void destroy_stream(cudaStream_t stream) { streams().destroy_stream(stream); }

void synchronize_stream(cudaStream_t stream) {
  streams().forbid_during_capture();
  streams().synchronize(streams().stream(stream));
}

cudaError_t query_stream(cudaStream_t stream) {
  streams().forbid_during_capture();
  return work_queue().query(streams().position(streams().stream(stream))) ? cudaSuccess
                                                                          : cudaErrorNotReady;
}

void get_flags(cudaStream_t stream, unsigned* flags) {
  out(flags) = streams().stream(stream).flags;
}
void get_priority(cudaStream_t stream, int* priority) {
  out(priority) = streams().stream(stream).priority;
}
void get_id(cudaStream_t stream, unsigned long long* id) { out(id) = streams().stream(stream).id; }

void get_device(cudaStream_t stream, int* device) {
  streams().stream(stream);
  out(device) = 0;
}

void get_priority_range(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = greatest_priority;
}

void launch_host_function(cudaStream_t stream, cudaHostFn_t function, void* data) {
  require(function != nullptr);
  streams().submit(
      streams().stream(stream),
      {this_thread_state().call, HostTask{[=](cudaError_t /*status*/) { function(data); }}});
}

void add_callback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
  require(callback != nullptr && flags == 0);
  streams().submit(
      streams().stream(stream).uncaptured(),
      {this_thread_state().call,
       HostTask{.function = [=](cudaError_t status) { callback(stream, status, data); },
                .runs_after_fault = true}});
}

constexpr auto create_event = [](cudaEvent_t* event, unsigned flags = 0) {
  require(flags < 2 * cudaEventInterprocess &&
          ((flags & cudaEventInterprocess) == 0 || (flags & cudaEventDisableTiming) != 0));
  out(event) = streams().create_event(flags);
};

void destroy_event(cudaEvent_t event) { streams().destroy_event(event); }

constexpr auto record_event = [](cudaEvent_t handle, cudaStream_t on, unsigned flags = 0) {
  Event& event = streams().event(handle);
  Stream& stream = streams().stream(on);
  require(flags <= cudaEventRecordExternal);
  require(flags == 0 || stream.capture, cudaErrorIllegalState);
  if (!stream.capture) return event.record(streams().position(stream));
  if (flags == cudaEventRecordExternal) {
    streams().capture_node(stream, {}).recorded_event = handle;
  } else {
    event.capture = stream.capture;
    event.frontier = stream.frontier;
  }
};

void add_to_frontier(Stream& stream, GraphNode* node) {
  if (std::ranges::count(stream.frontier, node) == 0) stream.frontier.push_back(node);
}

void wait_for_event(cudaStream_t on, cudaEvent_t handle, unsigned flags) {
  require(flags <= cudaEventWaitExternal);
  const Event& event = streams().event(handle);
  Stream& stream = streams().stream(on);
  if (flags == cudaEventWaitExternal) {
    require(stream.capture != nullptr, cudaErrorIllegalState);
    streams().capture_node(stream, {}).awaited_event = handle;
  } else if (event.capture && !event.capture->ended) {
    require(!stream.capture || stream.capture == event.capture, cudaErrorStreamCaptureMerge);
    if (!stream.capture) stream.frontier.clear();
    stream.capture = event.capture;
    for (GraphNode* const node : event.frontier) add_to_frontier(stream, node);
  } else if (stream.capture) {
    require(!event.recorded, cudaErrorStreamCaptureIsolation);
  } else {
    streams().position(stream).join(event.clock);
  }
}

const Event& uncaptured_event(cudaEvent_t handle) {
  const Event& event = streams().event(handle);
  if (event.capture && !event.capture->ended) event.capture->invalidate(cudaErrorCapturedEvent);
  return event;
}

void synchronize_event(cudaEvent_t handle) {
  const Event& event = uncaptured_event(handle);
  streams().forbid_during_capture();
  work_queue().wait(event.clock);
}

cudaError_t query_event(cudaEvent_t handle) {
  const Event& event = uncaptured_event(handle);
  streams().forbid_during_capture();
  return work_queue().query(event.clock) ? cudaSuccess : cudaErrorNotReady;
}

/// There is no timing model. The figure only grows with the work between the two events.
cudaError_t get_elapsed_time(float* milliseconds, cudaEvent_t first, cudaEvent_t last) {
  for (auto* const handle : {first, last}) {
    const Event& event = uncaptured_event(handle);
    require(event.recorded && (event.flags & cudaEventDisableTiming) == 0,
            cudaErrorInvalidResourceHandle);
    if (!work_queue().query(event.clock)) return cudaErrorNotReady;
  }
  const auto ticks = [](cudaEvent_t event) {
    return static_cast<double>(streams().event(event).ticks);
  };
  out(milliseconds) = static_cast<float>((ticks(last) - ticks(first)) / 1000);
  return cudaSuccess;
}

void begin_capture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  streams().begin_capture(streams().stream(stream), mode, std::make_shared<Graph>());
}

/// From CUDA 13 on, the data of the edges comes before the count.
constexpr auto update_frontier = [](cudaStream_t handle, const cudaGraphNode_t* nodes,
                                    auto... rest) {
  Stream& stream = streams().stream(handle);
  require(stream.capture != nullptr, cudaErrorIllegalState);
  const std::tuple arguments(rest...);
  if (std::get<unsigned>(arguments) == cudaStreamSetCaptureDependencies) stream.frontier.clear();
  for (auto* const node : std::span(nodes, std::get<std::size_t>(arguments))) {
    add_to_frontier(stream, reinterpret_cast<GraphNode*>(node));
  }
};

void begin_capture_to(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* after,
                      const void* /*edges*/, std::size_t count, cudaStreamCaptureMode mode) {
  streams().begin_capture(streams().stream(stream), mode, find_graph(graph));
  update_frontier(stream, after, count, 0U);
}

void end_capture(cudaStream_t stream, cudaGraph_t* graph) {
  if (graph != nullptr) *graph = nullptr;
  auto captured = streams().end_capture(streams().stream(stream));
  if (graph != nullptr) *graph = add_graph(std::move(captured));
}

void get_capture_status(cudaStream_t handle, cudaStreamCaptureStatus* status) {
  const auto& capture = streams().stream(handle).capture;
  out(status) = !capture               ? cudaStreamCaptureStatusNone
                : capture->invalidated ? cudaStreamCaptureStatusInvalidated
                                       : cudaStreamCaptureStatusActive;
}

/// From CUDA 13 on, the data of the edges comes before the count.
constexpr auto get_capture_information = [](cudaStream_t handle, cudaStreamCaptureStatus* status,
                                            unsigned long long* id, cudaGraph_t* graph,
                                            const cudaGraphNode_t** frontier, auto*... rest) {
  get_capture_status(handle, status);
  Stream& stream = streams().stream(handle);
  if (!stream.capture) return;
  if (id != nullptr) *id = stream.capture->id;
  if (graph != nullptr) *graph = add_graph(stream.capture->graph);
  if (frontier != nullptr) *frontier = reinterpret_cast<cudaGraphNode_t*>(stream.frontier.data());
  ((rest != nullptr ? void(*rest = {}) : void()), ...);
  std::size_t* const count = std::get<std::size_t*>(std::tuple(rest...));
  if (count != nullptr) *count = stream.frontier.size();
};

void exchange_capture_mode(cudaStreamCaptureMode* mode) {
  std::swap(out(mode), Streams::capture_mode());
}

}  // namespace

Entries stream_entries() {
  return {
      WARPCHECK_CALL(cudaStreamCreate, create_stream),
      WARPCHECK_CALL(cudaStreamCreateWithFlags, create_stream),
      WARPCHECK_CALL(cudaStreamCreateWithPriority, create_stream),
      WARPCHECK_CALL(cudaStreamDestroy, destroy_stream),
      WARPCHECK_CALL(cudaStreamSynchronize, synchronize_stream),
      WARPCHECK_CALL(cudaStreamQuery, query_stream),
      WARPCHECK_CALL(cudaStreamWaitEvent, wait_for_event),
      WARPCHECK_CALL(cudaStreamGetFlags, get_flags),
      WARPCHECK_CALL(cudaStreamGetPriority, get_priority),
      WARPCHECK_CALL(cudaStreamGetId, get_id),
      undeclared_entry<"cudaStreamGetDevice", get_device>(),
      WARPCHECK_CALL(cudaStreamSetAttribute, no_effect),
      WARPCHECK_CALL(cudaStreamCopyAttributes, no_effect),
      WARPCHECK_CALL(cudaDeviceGetStreamPriorityRange, get_priority_range),
      WARPCHECK_CALL(cudaLaunchHostFunc, launch_host_function),
      WARPCHECK_CALL(cudaStreamAddCallback, add_callback),
      WARPCHECK_CALL(cudaEventCreate, create_event),
      WARPCHECK_CALL(cudaEventCreateWithFlags, create_event),
      WARPCHECK_CALL(cudaEventDestroy, destroy_event),
      WARPCHECK_CALL(cudaEventRecord, record_event),
      WARPCHECK_CALL(cudaEventRecordWithFlags, record_event),
      WARPCHECK_CALL(cudaEventSynchronize, synchronize_event),
      WARPCHECK_CALL(cudaEventQuery, query_event),
      WARPCHECK_CALL(cudaEventElapsedTime, get_elapsed_time),
      WARPCHECK_CALL(cudaStreamBeginCapture, begin_capture),
      undeclared_entry<"cudaStreamBeginCaptureToGraph", begin_capture_to>(),
      WARPCHECK_CALL(cudaStreamUpdateCaptureDependencies, update_frontier),
      WARPCHECK_CALL(cudaStreamEndCapture, end_capture),
      WARPCHECK_CALL(cudaStreamIsCapturing, get_capture_status),
      WARPCHECK_CALL(cudaStreamGetCaptureInfo, get_capture_information),
      WARPCHECK_CALL(cudaThreadExchangeStreamCaptureMode, exchange_capture_mode),
  };
}

}  // namespace warpcheck::sim
