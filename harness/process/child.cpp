#include "process/child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <thread>

#include "process/interrupt.hpp"

namespace warpcheck {
namespace {

[[noreturn]] void throw_errno(const char* call) {
  throw std::system_error(errno, std::generic_category(), call);
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& added) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!added.contains({*entry, std::strcspn(*entry, "=")})) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : added) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

pid_t spawn(const Command& command) {
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  bool has_input = false;
  for (const auto& [theirs, ours] : command.descriptors) {
    ::posix_spawn_file_actions_adddup2(&actions, ours, theirs);
    has_input = has_input || theirs == STDIN_FILENO;
  }
  if (command.own_group && !has_input) {
    ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  if (command.own_group) ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const std::vector<std::string> environment = environment_with(command.environment);
  pid_t pid = 0;
  const int error =
      ::posix_spawnp(&pid, command.words.at(0).c_str(), &actions, &attributes,
                     pointers_to(command.words).data(), pointers_to(environment).data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot start " + command.words[0]);
  }
  return pid;
}

void reap(pid_t pid) {
  while (::waitpid(pid, nullptr, 0) < 0 && errno == EINTR) continue;
}

}  // namespace

Descriptor::Descriptor(int number, const char* call) : number_(number) {
  if (number < 0) throw_errno(call);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

std::string Descriptor::path() const { return fmt::format("/proc/{}/fd/{}", ::getpid(), number_); }

MemoryFile::MemoryFile() : file_(::memfd_create("warpcheck", MFD_CLOEXEC), "memfd_create") {
  if (::fcntl(file_.number(), F_SETFL, O_APPEND) != 0) throw_errno("fcntl");
}

std::size_t MemoryFile::size() const {
  struct stat status{};
  if (::fstat(file_.number(), &status) != 0) throw_errno("fstat");
  return status.st_size;
}

std::string MemoryFile::read_from(std::size_t offset) const {
  std::string text(std::max(size(), offset) - offset, '\0');
  if (text.empty()) return text;
  const ssize_t got = ::pread(file_.number(), text.data(), text.size(), static_cast<off_t>(offset));
  if (got < 0) throw_errno("pread");
  text.resize(got);
  return text;
}

void MemoryFile::clear() const {
  if (::ftruncate(file_.number(), 0) != 0) throw_errno("ftruncate");
}

std::string WaitStatus::describe() const {
  if (signal == 0) return fmt::format("exited with status {}", status);
  const char* const name = ::sigabbrev_np(signal);
  return name == nullptr ? fmt::format("was killed by signal {}", signal)
                         : fmt::format("was killed by SIG{} ({})", name, ::sigdescr_np(signal));
}

Child::Child(const Command& command) : pid_(spawn(command)), own_group_(command.own_group) {
  try {
    start_watcher();
  } catch (...) {
    stop();
    throw;
  }
}

Child::~Child() { stop(); }

void Child::start_watcher() {
  int ends[2] = {-1, -1};
  if (::pipe2(ends, O_CLOEXEC) != 0) throw_errno("pipe2");
  const Descriptor watched(ends[0], "pipe2");
  lifeline_.emplace(ends[1], "pipe2");
  watcher_ = spawn(
      {.words = {"/bin/sh", "-c", fmt::format("read _; kill -s KILL -- {} 2>&-", pid_or_group())},
       .descriptors = {{STDIN_FILENO, watched.number()}}});
}

void Child::stop() {
  signal(SIGKILL);
  if (watcher_ != 0) {
    ::kill(watcher_, SIGKILL);
    reap(watcher_);
  }
  reap(pid_);
}

// The child is reaped only on destruction, so until then its number cannot be another's.
std::optional<WaitStatus> Child::ending(int milliseconds) const {
  for (int waited = 0;; ++waited) {
    siginfo_t info{};
    if (::waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0) throw_errno("waitid");
    if (info.si_pid != 0) {
      return info.si_code == CLD_EXITED ? WaitStatus{info.si_status, 0}
                                        : WaitStatus{0, info.si_status};
    }
    if (waited >= milliseconds) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void Child::signal(int number) const { ::kill(pid_or_group(), number); }

bool is_running(pid_t process) {
  std::error_code gone;
  return !std::filesystem::read_symlink(fmt::format("/proc/{}/exe", process), gone).empty();
}

Finished run_to_end(Command command) {
  const MemoryFile printed;
  const int descriptor = printed.descriptor().number();
  command.descriptors = {{STDOUT_FILENO, descriptor}, {STDERR_FILENO, descriptor}};
  const Child child(command);
  std::optional<WaitStatus> ending;
  while (!(ending = child.ending(50))) throw_if_interrupted();
  return {*ending, printed.read_from(0)};
}

}  // namespace warpcheck
