#include "checkers/host_faults.hpp"

#include <ucontext.h>

#include <csignal>
#include <mutex>

#include "memory/address_space.hpp"
#include "report/findings.hpp"
#include "report/host_caller.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

struct sigaction previous_action;
Reopen reopen_page = nullptr;

// This allocates, which a handler may not in general. But the fault is the thread's own, and no
// allocator touches device memory, so none was interrupted.
void report_if_device_memory(Address address, bool writes) {
  const auto allocation = address_space().find_near(address);
  if (!allocation || allocation->kind != MemoryKind::device) return;
  if (!is_new(Kind::memory_kind, {hash_of("host code"), allocation->base})) return;
  const MemoryPlace place = allocation->locate(address);
  send_finding({.kind = Kind::memory_kind,
                .what = text("host code ", writes ? "writes " : "reads ", describe(place),
                             "; only a kernel or a copy can"),
                .memory = place,
                .host = host_caller()});
}

void on_fault(int signal, siginfo_t* information, void* context) {
  constexpr greg_t write_bit = 2;
  constexpr greg_t fetch_bit = 16;
  const bool is_fault = information->si_code > 0;
  if (is_fault) {
    const auto error = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_ERR];
    const Address address = address_of(information->si_addr);
    const bool writes = (error & write_bit) != 0;
    if (reopen_page != nullptr && (error & fetch_bit) == 0 && reopen_page(address, writes)) return;
    report_if_device_memory(address, writes);
  }
  if (previous_action.sa_handler == SIG_DFL || previous_action.sa_handler == SIG_IGN) {
    std::signal(signal, SIG_DFL);
    if (!is_fault) std::raise(signal);
  } else if ((previous_action.sa_flags & SA_SIGINFO) != 0) {
    previous_action.sa_sigaction(signal, information, context);
  } else {
    previous_action.sa_handler(signal);
  }
}

}  // namespace

void watch_host_faults(Reopen reopen) {
  static std::once_flag once;
  std::call_once(once, [reopen] {
    reopen_page = reopen;
    struct sigaction action{};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, &previous_action);
  });
}

}  // namespace warpcheck::sim
