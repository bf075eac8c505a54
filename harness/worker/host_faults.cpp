#include "worker/host_faults.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <thread>

#include <warpcheck/protocol/channel.hpp>

namespace warpcheck {
namespace {

constexpr std::chrono::milliseconds tick{50};

void report(const protocol::Finding& finding) {
  std::ofstream(std::getenv(protocol::variable::channel), std::ios::app)
      << protocol::encode(finding);
}

AddressExplainer explain_address;
struct sigaction earlier_action;

// This risks calls that are not safe in a handler: the watchdog ends the process if they block.
// The earlier handler is the simulator's as a rule, and may mend the fault.
void on_segmentation_fault(int signal, siginfo_t* fault, void* context) {
  if (const auto finding = explain_address(fault->si_addr)) {
    report(*finding);
  } else if ((earlier_action.sa_flags & SA_SIGINFO) != 0) {
    return earlier_action.sa_sigaction(signal, fault, context);
  }
  // On return the access is repeated, and faults into that handler.
  ::sigaction(SIGSEGV, &earlier_action, nullptr);
  if (fault->si_code <= 0) ::raise(SIGSEGV);  // Sent, so there is no access to repeat.
}

}  // namespace

Watchdog::Watchdog(const protocol::Control& simulator) {
  std::thread([this, &simulator] {
    for (;;) {
      std::this_thread::sleep_for(tick);
      long left = ticks_left_;
      if (left == stopped || simulator.in_kernel()) continue;
      if (left > 0) {
        ticks_left_.compare_exchange_strong(left, left - 1);
        continue;
      }
      report({protocol::Kind::hang,
              fmt::format("the call had not ended after {:.3g} s (see --time-limit)",
                          seconds_.load())});
      ::_exit(1);
    }
  }).detach();
}

void Watchdog::start(double seconds) {
  seconds_ = seconds;
  ticks_left_ = static_cast<long>(std::chrono::duration<double>(seconds) / tick) + 1;
}

void explain_segmentation_faults(AddressExplainer explain) {
  explain_address = std::move(explain);
  struct sigaction action{};
  action.sa_sigaction = on_segmentation_fault;
  action.sa_flags = SA_SIGINFO;
  ::sigaction(SIGSEGV, &action, &earlier_action);
}

}  // namespace warpcheck
