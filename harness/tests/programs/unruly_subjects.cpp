// Host code that misbehaves in every way that could cost a run its results. All solve diag * x =
// rhs, and most go wrong only for a batch of 7.

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <string>

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::TridiagonalArguments<double>;

void solve(const Arguments& a) {
  for (int i = 0; i < a.batch; ++i) a.x[i] = a.rhs[i] / a.diag[i];
}

auto declare(const std::string& name) {
  return warpcheck::tridiagonal<double>(name).sizes(1, 1).batches(1, 9).accepts(
      warpcheck::Memory::pageable);
}

template <class Misdeed>
warpcheck::Subject at_seven(const std::string& name, Misdeed misdeed) {
  return declare(name).run([misdeed](const Arguments& a) {
    solve(a);
    if (a.batch == 7) misdeed(a);
  });
}

/// A file through which the test hears from the subject.
const char* mailbox() { return std::getenv("MAILBOX"); }

void wait_for_ever(const Arguments&) {
  if (mailbox() != nullptr) {
    const pid_t child = ::fork();
    if (child != 0) std::ofstream(mailbox()) << ::getpid() << ' ' << child << '\n';
  }
  for (;;) ::pause();
}

void fail_once(const Arguments& a) {
  if (std::ifstream(mailbox())) return;
  std::ofstream(mailbox()) << "done";
  a.x[0] += 1;
}

/// Wrong when it is first seen, and as slow as can be to shrink.
void wait_when_repeated(const Arguments& a) {
  while (std::ifstream(mailbox())) ::pause();
  fail_once(a);
}

void print_and_read(const Arguments& a) {
  std::printf("FAIL chatty\n%*s\x1b[2J\n", 100'000, "");
  std::fputs("{\"format\": 1}\n", stderr);
  if (std::getchar() == EOF) solve(a);
}

/// Wrong for a batch of 7 once it has seen a batch of 2.
void remember(const Arguments& a) {
  static bool seen_two = false;
  seen_two = seen_two || a.batch == 2;
  solve(a);
  if (seen_two && a.batch == 7) a.x[0] += 1;
}

const warpcheck::Subject subjects[] = {
    at_seven("wrong", [](const Arguments& a) { a.x[6] *= 2; }),
    declare("right").run(solve),
    declare("chatty").run(print_and_read),
    declare("remembers").run(remember),
    declare("on_gpu_only").needs_gpu().run(solve),
    at_seven("crashes", [](const Arguments&) { std::raise(SIGSEGV); }),
    at_seven("aborts", [](const Arguments&) { std::puts("last words"), std::abort(); }),
    at_seven("exits", [](const Arguments&) { std::exit(0); }),
    at_seven("throws", [](const Arguments&) { throw std::invalid_argument("no sevens"); }),
    at_seven("overruns", [](const Arguments& a) { a.x[0] = a.rhs[a.batch + 8]; }),
    at_seven("underruns", [](const Arguments& a) { a.x[-1] = 0; }),
    at_seven("leaves_an_error", [](const Arguments& a) { cudaFree(a.x); }),
    at_seven("fails_once", fail_once),
    at_seven("wrong_then_waits", wait_when_repeated),
    warpcheck::tridiagonal<float>("zeros")
        .accepts(warpcheck::Memory::pageable)
        .run([](const auto& a) {
          for (int i = 0; i < a.n * a.batch; ++i) a.x[i] = 0;
        }),
    at_seven("waits", wait_for_ever),
    at_seven("../odd name; $(true)", [](const Arguments& a) { a.x[0] = 0; }),
};

}  // namespace
