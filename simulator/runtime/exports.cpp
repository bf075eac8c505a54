// The library's face: every function of the real runtime, the control entry, and what happens when
// the library is loaded and when the process ends.
//
// Each exported function is bound to its stand-in, a model, a checking wrapper or the real
// function.
#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <unordered_map>
#include <warpcheck/protocol/channel.hpp>
#include <warpcheck/protocol/control.hpp>

#include "checkers/host_faults.hpp"
#include "checkers/linkage.hpp"
#include "checkers/transfers.hpp"
#include "interpreter/busy.hpp"
#include "memory/address_space.hpp"
#include "report/findings.hpp"
#include "report/settings.hpp"
#include "report/text.hpp"
#include "runtime/driver/driver.hpp"
#include "runtime/entry.hpp"
#include "runtime/models.hpp"
#include "runtime/slots.hpp"
#include "runtime/work_queue.hpp"

asm(
#include "exported_functions.inc"
);

namespace warpcheck::sim {
namespace {

/// The process that has called the runtime, if any has.
std::atomic<pid_t> active_process = 0;

const std::unordered_map<std::string_view, Entry>& entries() {
  static const auto* const table = [] {
    auto* const all = new std::unordered_map<std::string_view, Entry>;
    const auto add = [&](const Entries& some) {
      for (const Entry& entry : some) all->emplace(entry.name, entry);
    };
    if (settings().forwards_to_gpu) {
      add(forwarding_entries());
    } else {
      for (const auto group :
           {copy_entries, device_entries, error_entries, graph_entries, kernel_entries,
            memory_entries, registration_entries, stream_entries, context_entries,
            driver_memory_entries, driver_stream_entries, lookup_entries, module_entries}) {
        add(group());
      }
    }
    return all;
  }();
  return *table;
}

void* bind_library_function(const char* name) {
  if (!settings().forwards_to_gpu) return model_of(name);
  void* const real = find_in_nvidia_libraries(name);
  if (real == nullptr) cannot_run(text("no library of the program has ", name));
  return real;
}

void* bind_function(const char* symbol) {
  const std::string_view name = symbol;
  const bool registers = name.starts_with("__cudaRegister") ||
                         name == "__cudaUnregisterFatBinary" || name == "__cudaInitModule";
  if (!registers && active_process.exchange(getpid()) == 0) send_record(protocol::Active{getpid()});
  const bool of_driver = name.starts_with("cu") && std::isupper(name[2]) != 0;
  if (!of_driver && !name.starts_with("cuda") && !name.starts_with("__cuda"))
    return bind_library_function(symbol);

  const bool per_thread = name.ends_with("_ptsz") || name.ends_with("_ptds");
  const auto entry = entries().find(name.substr(0, name.size() - (per_thread ? 5 : 0)));
  if (entry != entries().end()) {
    return per_thread ? entry->second.per_thread_function : entry->second.function;
  }
  if (!settings().forwards_to_gpu) {
    cannot_run(text("the simulator lacks the ", of_driver ? "driver" : "runtime", " call ", name));
  }
  void* const real = real_function(symbol);
  if (real == nullptr) cannot_run(text(settings().real_runtime, " lacks ", name));
  return real;
}

void begin_case(const protocol::CaseSettings* asked) {
  const std::lock_guard lock(runtime_mutex());
  Settings& current = settings();
  current.runs_cases = true;
  current.instruction_budget = asked->instruction_budget;
  current.instructions_in_case = 0;
  current.schedule = asked->schedule;
  ++current.case_number;
  forget_findings();
}

void name_memory(const void* first, std::size_t bytes, const char* name) {
  const std::lock_guard lock(runtime_mutex());
  address_space().name(address_of(first), bytes, name);
}

void report_failed_launches() {
  const std::lock_guard lock(runtime_mutex());
  report_unchecked_launches();
}

void end_case() {
  const std::lock_guard lock(runtime_mutex());
  report_leaks_of_cases();
}

[[gnu::constructor]] void on_load() {
  send_record(protocol::Hello{});
  check_linkage();
}

// This runs after the destructors of the program and of the libraries that use the runtime.
[[gnu::destructor]] void on_unload() {
  if (active_process != getpid()) return check_linkage();
  const std::lock_guard lock(runtime_mutex());
  if (!settings().forwards_to_gpu) work_queue().finish_kernels();
  report_unchecked_launches();
  if (!settings().runs_cases && sticky_error() == cudaSuccess) report_leaks("the program ends");
  check_linkage();
}

}  // namespace

void* real_function(const char* name) {
  static void* const runtime = [] {
    const std::string& path = settings().real_runtime;
    void* const opened = path.empty() ? nullptr : dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (opened == nullptr || dlsym(opened, protocol::control_symbol) != nullptr) {
      cannot_run(text(protocol::variable::real_runtime, " is '", path,
                      "', but must be the path of the real ", WARPCHECK_RUNTIME_SONAME));
    }
    watch_host_faults();
    return opened;
  }();
  return dlsym(runtime, name);
}

extern "C" {

[[gnu::visibility("default")]] void* warpcheck_bind(const char* name) {
  return bind_function(name);
}

[[gnu::visibility("default")]] const protocol::Control* warpcheck_simulator_control() {
  static constexpr protocol::Control control{begin_case, name_memory, Busy::any,
                                             report_failed_launches, end_case};
  return &control;
}
}

}  // namespace warpcheck::sim
