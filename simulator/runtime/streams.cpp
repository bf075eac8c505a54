#include "runtime/streams.hpp"

#include <pthread.h>

#include <set>

#include "report/text.hpp"
#include "runtime/entry.hpp"
#include "runtime/work_queue.hpp"

namespace warpcheck::sim {
namespace {

/// Lower handles have meanings of their own.
constexpr std::uint64_t legacy_number = 16;

}  // namespace

void Capture::invalidate(cudaError_t error) {
  invalidated = true;
  throw Failure{error};
}

Streams& streams() {
  static auto* const instance = new Streams;
  return *instance;
}

void Event::record(const StreamClock& now) {
  recorded = true;
  clock = now;
  ticks = ++work_queue().ticks;
  capture.reset();
}

Streams::Streams() : next_number_(legacy_number) { add_stream(0, 0).name = "the default stream"; }

Stream& Streams::add_stream(unsigned flags, int priority) {
  const std::uint64_t number = next_number_++;
  return streams_[number] = {
             .id = number, .slot = work_queue().take_slot(), .flags = flags, .priority = priority};
}

cudaStream_t Streams::create_stream(unsigned flags, int priority) {
  Stream& created = add_stream(flags, priority);
  created.name = text(created.is_blocking() ? "" : "non-blocking ", "stream ", ++streams_created_);
  return static_cast<cudaStream_t>(pointer_to(created.id));
}

void Streams::destroy_stream(cudaStream_t handle) {
  require(address_of(handle) > legacy_number, cudaErrorInvalidResourceHandle);
  const Stream& doomed = stream(handle);
  if (doomed.is_blocking()) orphans_.join(doomed.clock);
  work_queue().return_slot(doomed.slot);
  streams_.erase(address_of(handle));
}

// It ends with its thread, or every later call would pay for it. A thread_local would end too soon
// for the destructors that still use it.
Stream& Streams::own_stream() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void* handle) {
      const std::lock_guard lock(runtime_mutex());
      const auto own = static_cast<cudaStream_t>(handle);
      if (!streams().stream(own).capture) streams().destroy_stream(own);
    });
    return made;
  }();
  if (const void* const handle = pthread_getspecific(key)) return streams_.at(address_of(handle));
  Stream& own = add_stream(0, 0);
  own.name = "a thread's default stream";
  pthread_setspecific(key, pointer_to(own.id));
  return own;
}

Stream& Streams::stream(cudaStream_t handle) {
  if (handle == nullptr) {
    handle = this_thread_state().per_thread_stream ? cudaStreamPerThread : cudaStreamLegacy;
  }
  if (handle == cudaStreamLegacy) return streams_.begin()->second;
  if (handle == cudaStreamPerThread) return own_stream();
  const auto found = streams_.find(address_of(handle));
  require(found != streams_.end(), cudaErrorInvalidResourceHandle);
  return found->second;
}

cudaEvent_t Streams::create_event(unsigned flags) {
  events_[next_number_].flags = flags;
  return static_cast<cudaEvent_t>(pointer_to(next_number_++));
}

void Streams::destroy_event(cudaEvent_t handle) {
  require(events_.erase(address_of(handle)) != 0, cudaErrorInvalidResourceHandle);
}

Event& Streams::event(cudaEvent_t handle) {
  const auto found = events_.find(address_of(handle));
  require(found != events_.end(), cudaErrorInvalidResourceHandle);
  return found->second;
}

StreamClock& Streams::position(Stream& stream) {
  if (stream.uncaptured().id == legacy_number) {
    stream.clock.join(orphans_);
    for (const auto& [number, other] : streams_) {
      if (!other.is_blocking()) continue;
      if (other.capture) other.capture->invalidate(cudaErrorStreamCaptureImplicit);
      stream.clock.join(other.clock);
    }
  } else if (stream.is_blocking()) {
    stream.clock.join(streams_.begin()->second.clock);
  }
  stream.clock.join(work_queue().seen());
  return stream.clock;
}

void Streams::submit(Stream& stream, Task task) {
  if (LibraryCall* const call = LibraryCall::current())
    task.library_call = call->shared_from_this();
  if (stream.capture) {
    capture_node(stream, std::move(task));
  } else {
    work_queue().submit(stream.slot, stream.name, position(stream), std::move(task));
  }
}

void Streams::synchronize(Stream& stream) { work_queue().wait(position(stream)); }

void Streams::synchronize_device() { work_queue().wait(work_queue().submitted()); }

void Streams::begin_capture(Stream& stream, cudaStreamCaptureMode mode,
                            std::shared_ptr<Graph> graph) {
  require(stream.id != legacy_number, cudaErrorStreamCaptureUnsupported);
  require(!stream.capture, cudaErrorIllegalState);
  stream.capture = std::make_shared<Capture>(
      Capture{std::move(graph), &stream, mode, std::this_thread::get_id(), ++captures_begun_});
  stream.frontier.clear();
}

GraphNode& Streams::capture_node(Stream& stream, Task task) {
  require(!stream.capture->invalidated, cudaErrorStreamCaptureInvalidated);
  GraphNode& node = stream.capture->graph->add(std::move(task), stream.frontier);
  stream.frontier = {&node};
  return node;
}

std::shared_ptr<Graph> Streams::end_capture(Stream& stream) {
  const std::shared_ptr<Capture> capture = stream.capture;
  require(capture != nullptr, cudaErrorIllegalState);
  if (capture->origin != &stream) capture->invalidate(cudaErrorStreamCaptureUnmatched);

  std::set<const GraphNode*> joined;
  for (std::vector<GraphNode*> open = stream.frontier; !open.empty();) {
    const GraphNode* const node = open.back();
    open.pop_back();
    if (joined.insert(node).second) {
      open.insert(open.end(), node->dependencies.begin(), node->dependencies.end());
    }
  }
  bool all_joined = true;
  for (auto& [number, other] : streams_) {
    if (other.capture != capture) continue;
    for (const GraphNode* const node : other.frontier)
      all_joined = all_joined && joined.contains(node);
    other.capture.reset();
  }
  capture->ended = true;
  require(capture->mode == cudaStreamCaptureModeRelaxed ||
              capture->thread == std::this_thread::get_id(),
          cudaErrorStreamCaptureWrongThread);
  require(!capture->invalidated, cudaErrorStreamCaptureInvalidated);
  require(all_joined, cudaErrorStreamCaptureUnjoined);
  return capture->graph;
}

cudaStreamCaptureMode& Streams::capture_mode() {
  thread_local cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  return mode;
}

void Streams::forbid_during_any_capture() {
  for (const auto& [number, other] : streams_) {
    if (other.capture) other.capture->invalidate(cudaErrorStreamCaptureUnsupported);
  }
}

void Streams::forbid_during_capture() {
  if (captures_begun_ == 0 || capture_mode() == cudaStreamCaptureModeRelaxed) return;
  for (const auto& [number, other] : streams_) {
    Capture* const capture = other.capture.get();
    if (capture == nullptr || capture->mode == cudaStreamCaptureModeRelaxed) continue;
    if (capture->thread == std::this_thread::get_id() ||
        (capture->mode == cudaStreamCaptureModeGlobal && capture_mode() == capture->mode)) {
      capture->invalidate(cudaErrorStreamCaptureUnsupported);
    }
  }
}

}  // namespace warpcheck::sim
