#include "runtime/work_queue.hpp"

#include <chrono>
#include <filesystem>
#include <thread>
#include <warpcheck/protocol/names.hpp>

#include "checkers/own_work.hpp"
#include "interpreter/probes.hpp"
#include "report/findings.hpp"
#include "report/settings.hpp"
#include "report/text.hpp"
#include "runtime/entry.hpp"

namespace warpcheck::sim {
namespace {

using namespace std::chrono_literals;

/// A host that asks this often about a kernel that only polls will never do anything for it.
constexpr std::uint64_t most_fruitless_queries = 200'000;
/// How long another host thread is given to write what a kernel polls for.
constexpr auto patience_with_threads = 5s;

cudaError_t error_of(Fault fault) {
  constexpr cudaError_t errors[] = {
      cudaSuccess,     cudaErrorIllegalAddress, cudaErrorMisalignedAddress,
      cudaErrorAssert, cudaErrorLaunchFailure,  cudaErrorLaunchTimeout};
  return errors[static_cast<int>(fault)];
}

std::ptrdiff_t count_threads() {
  std::error_code ignored;
  return std::distance(std::filesystem::directory_iterator("/proc/self/task", ignored), {});
}

}  // namespace

WorkQueue& work_queue() {
  static auto* const queue = new WorkQueue;
  return *queue;
}

std::size_t WorkQueue::take_slot() {
  // A slot's work is ordered, so it can pass to another stream once the host has seen it all end.
  const auto is_idle = [&](std::size_t slot) { return seen_[slot] == submitted_[slot]; };
  const auto idle = std::ranges::find_if(free_slots_, is_idle);
  if (idle == free_slots_.end()) return slots_++;
  const std::size_t slot = *idle;
  free_slots_.erase(idle);
  return slot;
}

void WorkQueue::submit(std::size_t slot, const std::string& stream, StreamClock& clock, Task task) {
  clock.join(seen_);
  auto identity = std::make_shared<WorkIdentity>();
  identity->name = task.call;
  identity->stream = stream;
  identity->library_call = task.library_call;
  identity->allocates = std::holds_alternative<AllocateTask>(task.what);
  identity->slot = slot;
  identity->number = submitted_[slot] + 1;
  submitted_.set(slot, identity->number);
  pending_.push_back({identity, clock, std::move(task)});
  clock.set(slot, identity->number);
  advance();
}

/// Does all that can be done now. True if that changed anything.
bool WorkQueue::advance() {
  const std::uint64_t at_first = memory_changes_;
  // Kernels that keep changing memory for one another are busy, not stuck, but the host has to go
  // on.
  for (int pass = 0; pass < 64 && !pending_.empty(); ++pass) {
    const std::uint64_t before = memory_changes_;
    for (auto work = pending_.begin(); work != pending_.end();) {
      const auto current = work++;
      if (is_done(current->before) && step(*current, true)) complete(current);
    }
    if (memory_changes_ == before) break;
  }
  return memory_changes_ != at_first;
}

void WorkQueue::complete(std::list<Work>::iterator work) {
  completed_.set(work->identity->slot, work->identity->number);
  pending_.erase(work);
  ++memory_changes_;
  ++ticks;
  fruitless_queries_ = 0;
  progress_.notify_all();
}

bool WorkQueue::step(Work& work, bool may_pause) {
  if (work.on_host_thread) return work.host_returned;
  const OwnWork own_work;
  const InLibraryCall library_call(work.task.library_call);
  const auto* const host = std::get_if<HostTask>(&work.task.what);
  if (failure_ != cudaSuccess && (host == nullptr || !host->runs_after_fault)) return true;
  if (auto* const kernel = std::get_if<KernelTask>(&work.task.what)) {
    return step_kernel(work, *kernel, may_pause);
  }
  if (host != nullptr) {
    start_host_function(work);
    return false;
  }
  std::vector<Footprint> footprints = perform(work.task);
  host_races_.record(work.identity, footprints);
  races_.record(work.identity, work.before, footprints);
  return true;
}

bool WorkQueue::step_kernel(Work& work, KernelTask& task, bool may_pause) {
  if (!work.launch) {
    work.launch = std::make_unique<Launch>(task.kernel->decoded(), task.shape,
                                           std::move(task.parameters), heap_limit);
  }
  Launch& launch = *work.launch;
  const std::uint64_t changes = launch.changes;
  const bool ended = launch.run(may_pause);
  if (launch.talks_to_host) host_races_.retire(work.before);
  memory_changes_ += launch.changes - changes;
  if (!ended) {
    keep_polling_kernels_going();
    return false;
  }
  send_trace(launch);
  failure_ = error_of(launch.fault);
  ticks += launch.executed / 1000;
  if (!work.task.library_call) {
    work.identity->name = launch.kernel.name();
    work.identity->is_kernel = true;
  }
  if (failure_ != cudaSuccess && !settings().runs_cases) {
    send_record(protocol::CutShort{text(protocol::shortened(work.identity->name), " failed with ",
                                        error_name(failure_), ", and no later work ran")});
  }
  work.identity->releases = launch.checkers.model().has_published();
  if (task.shape.starts_early) {
    const WorkIdentity& own = *work.identity;
    races_.check(own, launch.await_previous_kernel(), [&](const WorkIdentity& other) {
      return other.is_kernel && other.slot == own.slot && other.number + 1 == own.number;
    });
  }
  std::vector<Footprint> footprints = launch.take_footprints();
  if (!launch.talks_to_host) host_races_.record(work.identity, footprints);
  races_.record(work.identity, work.before, footprints);
  return true;
}

void WorkQueue::start_host_function(Work& work) {
  work.on_host_thread = true;
  // It may use the results of the work before it, or tell another thread that they are there.
  host_races_.retire(work.before);
  std::thread([this, &work, status = failure_] {
    std::get<HostTask>(work.task.what).function(status);
    const std::lock_guard lock(runtime_mutex());
    work.host_returned = true;
    advance();
  }).detach();
}

// The host may write a flag and then wait for the kernel's answer, with no call to the runtime.
void WorkQueue::keep_polling_kernels_going() {
  if (std::exchange(has_background_thread_, true)) return;
  std::thread([this] {
    for (bool paused = true; paused;) {
      std::this_thread::sleep_for(10ms);
      const std::lock_guard lock(runtime_mutex());
      advance();
      paused =
          std::ranges::any_of(pending_, [](const Work& work) { return work.launch != nullptr; });
      has_background_thread_ = paused;
    }
  }).detach();
}

bool WorkQueue::force_paused_kernel() {
  const auto paused =
      std::ranges::find_if(pending_, [](const Work& w) { return w.launch != nullptr; });
  if (paused == pending_.end()) return false;
  step(*paused, false);
  complete(paused);
  return true;
}

void WorkQueue::synchronize_with(const StreamClock& clock) {
  if (!seen_.covers(clock)) {
    seen_.join(clock);
    races_.retire(seen_);
    host_races_.retire(seen_);
  }
  if (failure_ != cudaSuccess) throw Failure{sticky_error() = failure_};
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): other threads may change the original.
void WorkQueue::wait(StreamClock clock) {
  std::optional<std::chrono::steady_clock::time_point> deadline;
  while (!is_done(clock)) {
    if (advance()) {
      deadline.reset();
      continue;
    }
    if (std::ranges::any_of(pending_, &Work::on_host_thread)) {
      progress_.wait(runtime_mutex());
      continue;
    }
    // Only kernels that poll are left, and only another thread of the program could help them.
    if (!deadline) deadline = std::chrono::steady_clock::now() + patience_with_threads;
    if (count_threads() > 1 + has_background_thread_ && !settings().runs_cases &&
        std::chrono::steady_clock::now() < *deadline) {
      progress_.wait_for(runtime_mutex(), 10ms);
    } else {
      force_paused_kernel();
    }
  }
  synchronize_with(clock);
}

bool WorkQueue::query(const StreamClock& clock) {
  queried_.join(seen_);
  if (!queried_.covers(clock)) {
    queried_.join(clock);
    return false;
  }
  if (!is_done(clock) && !advance() && std::ranges::none_of(pending_, &Work::on_host_thread) &&
      ++fruitless_queries_ > most_fruitless_queries) {
    force_paused_kernel();
  }
  if (!is_done(clock)) return false;
  synchronize_with(clock);
  return true;
}

void WorkQueue::free_at_once(const char* call, const std::shared_ptr<Allocation>& allocation) {
  races_.check(
      {.name = call, .stream = "the host, which does not wait when the memory is a pool's"},
      perform({call, FreeTask{allocation}}),
      [](const WorkIdentity& other) { return !other.allocates; });
}

void WorkQueue::finish_kernels() {
  while (advance() || force_paused_kernel()) {
  }
}

}  // namespace warpcheck::sim
