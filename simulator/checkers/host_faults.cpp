#include "checkers/host_faults.hpp"

#include <ucontext.h>

#include <csignal>
#include <mutex>

#include "checkers/own_work.hpp"
#include "memory/address_space.hpp"
#include "report/findings.hpp"
#include "report/host_caller.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

/// Makes the processor raise SIGTRAP after one instruction.
constexpr greg_t trap_flag = 0x100;

struct sigaction previous_on_fault;
struct sigaction previous_on_trap;
const ClosedPages* closed_pages = nullptr;
[[gnu::tls_model("initial-exec")]] thread_local bool is_stepping = false;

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

void pass_on(const struct sigaction& previous, int signal, siginfo_t* information, void* context) {
  if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN) {
    std::signal(signal, SIG_DFL);
    const bool comes_again = signal == SIGSEGV && information->si_code > 0;
    if (!comes_again) std::raise(signal);
  } else if ((previous.sa_flags & SA_SIGINFO) != 0) {
    previous.sa_sigaction(signal, information, context);
  } else {
    previous.sa_handler(signal);
  }
}

void on_trap(int signal, siginfo_t* information, void* context) {
  if (!std::exchange(is_stepping, false))
    return pass_on(previous_on_trap, signal, information, context);
  static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EFL] &= ~trap_flag;
  closed_pages->close_again();
}

void step_once(ucontext_t& context) {
  struct sigaction current{};
  sigaction(SIGTRAP, nullptr, &current);
  if (current.sa_sigaction != on_trap || sigismember(&context.uc_sigmask, SIGTRAP) != 0) return;
  context.uc_mcontext.gregs[REG_EFL] |= trap_flag;
  is_stepping = true;
}

void on_fault(int signal, siginfo_t* information, void* context) {
  constexpr greg_t write_bit = 2;
  constexpr greg_t fetch_bit = 16;
  if (information->si_code > 0) {
    auto& interrupted = *static_cast<ucontext_t*>(context);
    const auto error = interrupted.uc_mcontext.gregs[REG_ERR];
    const Address address = address_of(information->si_addr);
    const bool writes = (error & write_bit) != 0;
    const Opened opened = closed_pages != nullptr && (error & fetch_bit) == 0
                              ? closed_pages->open(address, writes)
                              : Opened::no;
    if (opened == Opened::for_one_access) step_once(interrupted);
    if (opened != Opened::no) return;
    report_if_device_memory(address, writes);
  }
  pass_on(previous_on_fault, signal, information, context);
}

void handle(int signal, void (*handler)(int, siginfo_t*, void*), struct sigaction& previous) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(signal, &action, &previous);
}

void announce(Address first, std::uint64_t bytes, bool writes) {
  if (first >= ClosedPages::highest || first + bytes <= ClosedPages::lowest) return;
  if (!OwnWork::is_going_on()) closed_pages->open_range(first, bytes, writes);
}

}  // namespace

void watch_host_faults(const ClosedPages* pages) {
  static std::once_flag once;
  std::call_once(once, [pages] {
    closed_pages = pages;
    handle(SIGSEGV, on_fault, previous_on_fault);
    if (pages != nullptr) handle(SIGTRAP, on_trap, previous_on_trap);
  });
}

const void* announce_read(const void* buffer, std::size_t bytes) {
  announce(address_of(buffer), bytes, false);
  return buffer;
}

void* announce_write(void* buffer, std::size_t bytes) {
  announce(address_of(buffer), bytes, true);
  return buffer;
}

}  // namespace warpcheck::sim
