#pragma once

#include <condition_variable>
#include <list>

#include "checkers/host_races.hpp"
#include "checkers/stream_races.hpp"
#include "runtime/task.hpp"

namespace warpcheck::sim {

/// Runs the work of all streams. Each stream owns a slot of the clocks, and work says by a clock
/// what it comes after; those clocks alone decide what is a race.
///
/// Work is done within the call that submits it, unless it has to wait: for a host function, which
/// runs on a thread of its own, or for a kernel that polls for what the host or another kernel has
/// yet to write.
class WorkQueue {
 public:
  std::size_t take_slot();
  void return_slot(std::size_t slot) { free_slots_.push_back(slot); }

  /// `clock` says what the work comes after, which must include all in its slot. It then includes
  /// the work as well.
  void submit(std::size_t slot, const std::string& stream, StreamClock& clock, Task task);

  const StreamClock& submitted() const { return submitted_; }
  /// What the host has waited for.
  const StreamClock& seen() const { return seen_; }
  bool is_done(const StreamClock& clock) const { return completed_.covers(clock); }

  /// Both throw `Failure` if a kernel has failed. They may release the runtime's lock meanwhile.
  void wait(StreamClock clock);
  /// Work that the host has not waited for is not ready when it is first asked about, as on a GPU.
  bool query(const StreamClock& clock);
  /// Frees memory with no wait for the work that may use it.
  void free_at_once(const char* call, const std::shared_ptr<Allocation>& allocation);

  /// At the end of the process, a kernel that still polls never stops.
  void finish_kernels();
  void forget_failure() { failure_ = cudaSuccess; }
  HostRaces& host_races() { return host_races_; }

  std::uint64_t heap_limit = std::uint64_t{8} << 20;
  /// Stands for time in cudaEventElapsedTime.
  std::uint64_t ticks = 0;

 private:
  struct Work {
    std::shared_ptr<WorkIdentity> identity;
    StreamClock before;
    Task task;
    std::unique_ptr<Launch> launch;
    bool on_host_thread = false;
    bool host_returned = false;
  };

  bool advance();
  bool step(Work& work, bool may_pause);
  bool step_kernel(Work& work, KernelTask& task, bool may_pause);
  void complete(std::list<Work>::iterator work);
  void start_host_function(Work& work);
  void keep_polling_kernels_going();
  bool force_paused_kernel();
  void synchronize_with(const StreamClock& clock);

  std::list<Work> pending_;
  StreamClock submitted_;
  StreamClock completed_;
  StreamClock seen_;
  StreamClock queried_;
  StreamRaces races_;
  HostRaces host_races_;
  std::vector<std::size_t> free_slots_;
  std::size_t slots_ = 0;
  /// That of a kernel, until a synchronization makes it the sticky error.
  cudaError_t failure_ = cudaSuccess;
  std::uint64_t memory_changes_ = 0;
  std::uint64_t fruitless_queries_ = 0;
  bool has_background_thread_ = false;
  std::condition_variable_any progress_;
};

WorkQueue& work_queue();

}  // namespace warpcheck::sim
