#include "process/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <initializer_list>

namespace warpcheck {
namespace {

std::atomic<int> noted = 0;

}  // namespace

void note_interrupts() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    const auto earlier = std::signal(number, [](int received) { noted = received; });
    if (number == SIGHUP && earlier == SIG_IGN) std::signal(number, SIG_IGN);  // Under nohup.
  }
}

int interrupt_signal() { return noted; }

void die_if_interrupted() {
  if (noted == 0) return;
  std::fflush(nullptr);
  std::signal(noted, SIG_DFL);
  std::raise(noted);
}

}  // namespace warpcheck
