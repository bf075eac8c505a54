// Streams and events: the rules by which work comes after other work, and capture into graphs.
#pragma once

#include <map>
#include <thread>

#include "runtime/graph.hpp"

namespace warpcheck::sim {

struct Stream;

struct Capture {
  /// Also fails the call.
  [[noreturn]] void invalidate(cudaError_t error);

  std::shared_ptr<Graph> graph;
  Stream* origin = nullptr;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread;
  std::uint64_t id = 0;
  bool invalidated = false;
  bool ended = false;
};

struct Stream {
  bool is_blocking() const { return (flags & cudaStreamNonBlocking) == 0; }
  /// For work that cannot be captured.
  Stream& uncaptured() {
    if (capture) capture->invalidate(cudaErrorStreamCaptureUnsupported);
    return *this;
  }

  std::string name;
  std::uint64_t id = 0;
  std::size_t slot = 0;
  unsigned flags = 0;
  int priority = 0;
  /// All that the stream's next work comes after.
  StreamClock clock;
  std::shared_ptr<Capture> capture;
  /// The same, during a capture.
  std::vector<GraphNode*> frontier;
};

struct Event {
  void record(const StreamClock& now);

  unsigned flags = 0;
  bool recorded = false;
  StreamClock clock;
  std::uint64_t ticks = 0;
  std::shared_ptr<Capture> capture;
  std::vector<GraphNode*> frontier;
};

/// The members throw `Failure` where the real runtime fails.
class Streams {
 public:
  Streams();

  cudaStream_t create_stream(unsigned flags, int priority);
  void destroy_stream(cudaStream_t handle);
  /// Understands the handles of the default streams.
  Stream& stream(cudaStream_t handle);
  cudaEvent_t create_event(unsigned flags);
  void destroy_event(cudaEvent_t handle);
  Event& event(cudaEvent_t handle);

  /// The stream's clock, with what the legacy default stream adds to it. Not during a capture.
  StreamClock& position(Stream& stream);
  /// Gives the task to the stream, or to the graph that it is capturing.
  void submit(Stream& stream, Task task);
  void synchronize(Stream& stream);
  void synchronize_device();

  void begin_capture(Stream& stream, cudaStreamCaptureMode mode, std::shared_ptr<Graph> graph);
  std::shared_ptr<Graph> end_capture(Stream& stream);
  GraphNode& capture_node(Stream& stream, Task task);
  /// For the calls that would spoil a capture that is going on, such as cudaMalloc.
  void forbid_during_capture();
  /// The same, for a call that no mode of capture allows.
  void forbid_during_any_capture();
  /// The calling thread's, for `forbid_during_capture`.
  static cudaStreamCaptureMode& capture_mode();

 private:
  Stream& add_stream(unsigned flags, int priority);
  /// The calling thread's default stream.
  Stream& own_stream();

  /// By number, which is never used twice. The legacy default stream is the first.
  std::map<std::uint64_t, Stream> streams_;
  std::map<std::uint64_t, Event> events_;
  /// The work of blocking streams that have been destroyed.
  StreamClock orphans_;
  std::uint64_t next_number_;
  std::uint64_t streams_created_ = 0;
  std::uint64_t captures_begun_ = 0;
};

Streams& streams();

}  // namespace warpcheck::sim
