#include "runtime/entry.hpp"

#include <pthread.h>

#include <atomic>
#include <thread>

#include "checkers/host_faults.hpp"
#include "checkers/own_work.hpp"
#include "ptx/error.hpp"
#include "report/findings.hpp"
#include "report/host_caller.hpp"
#include "report/text.hpp"
#include "runtime/work_queue.hpp"

namespace warpcheck::sim {
namespace {

bool started = false;
bool forked_after_start = false;
std::atomic<bool> used_by_program = false;

struct FailedLaunch {
  std::thread::id thread;
  Finding finding;
};

std::vector<FailedLaunch>& failed_launches() {
  static auto* const launches = new std::vector<FailedLaunch>;
  return *launches;
}

constexpr ClosedPages closed_pages{.open =
                                       [](Address address, bool writes) {
                                         if (forked_after_start) return Opened::no;
                                         const std::lock_guard lock(runtime_mutex());
                                         return work_queue().host_races().reopen(address, writes);
                                       },
                                   .open_range =
                                       [](Address first, std::uint64_t bytes, bool writes) {
                                         if (forked_after_start) return;
                                         const std::lock_guard lock(runtime_mutex());
                                         work_queue().host_races().reopen_range(first, bytes,
                                                                                writes);
                                       },
                                   .close_again =
                                       [] {
                                         const std::lock_guard lock(runtime_mutex());
                                         work_queue().host_races().close_again();
                                       }};

void start() {
  started = true;
  watch_host_faults(&closed_pages);
  pthread_atfork(nullptr, nullptr, [] { forked_after_start = true; });
}

}  // namespace

std::recursive_mutex& runtime_mutex() {
  static auto* const mutex = new std::recursive_mutex;
  return *mutex;
}

ThreadState& this_thread_state() {
  thread_local ThreadState state;
  return state;
}

bool runtime_was_used() { return used_by_program; }

OuterCall::OuterCall(const char* name, bool per_thread_stream) {
  this_thread_state().outer_call = name;
  this_thread_state().per_thread_stream = per_thread_stream;
}

OuterCall::~OuterCall() {
  this_thread_state().outer_call = nullptr;
  this_thread_state().last_error = last_error_;
}

cudaError_t& sticky_error() {
  static cudaError_t error = cudaSuccess;
  return error;
}

cudaError_t run_call(const char* name, bool per_thread_stream, Sticky sticky,
                     cudaError_t (*body)(const void*), const void* context) {
  ThreadState& thread = this_thread_state();
  if (forked_after_start) return thread.last_error = cudaErrorInitializationError;
  const std::lock_guard lock(runtime_mutex());
  const OwnWork own_work;
  if (!started) start();
  thread.call = thread.outer_call != nullptr ? thread.outer_call : name;
  if (thread.outer_call == nullptr) {
    thread.per_thread_stream = per_thread_stream;
    used_by_program = thread.used_runtime = true;
  }
  if (sticky == Sticky::returned && sticky_error() != cudaSuccess) {
    return thread.last_error = sticky_error();
  }
  try {
    return body(context);
  } catch (const Failure& failure) {
    return thread.last_error = failure.error;
  } catch (const ptx::Error& error) {
    cannot_run(text("the simulator cannot read the program's device code: ", error.what()));
  } catch (const std::bad_alloc&) {
    cannot_run(text("the simulator ran out of memory in ", name, "; lower WARPCHECK_MEMORY_LIMIT"));
  }
}

void note_failed_launch(cudaError_t error, const std::string& kernel, const std::string& why) {
  const auto is_repeat = [&](const FailedLaunch& earlier) {
    return earlier.thread == std::this_thread::get_id() && earlier.finding.kernel == kernel;
  };
  if (std::ranges::any_of(failed_launches(), is_repeat)) return;
  failed_launches().push_back(
      {std::this_thread::get_id(),
       {.kind = Kind::cuda_error,
        .what = text("the launch of kernel ", kernel, " failed with ", error_name(error), why,
                     ", and the program never called cudaGetLastError to see that"),
        .kernel = kernel,
        .host = host_caller()}});
}

void note_error_check() {
  std::erase_if(failed_launches(), [](const FailedLaunch& launch) {
    return launch.thread == std::this_thread::get_id();
  });
}

void report_unchecked_launches() {
  for (const FailedLaunch& launch : failed_launches()) {
    if (is_new(Kind::cuda_error, {hash_of(launch.finding.kernel)})) send_finding(launch.finding);
  }
  failed_launches().clear();
}

}  // namespace warpcheck::sim
