// Child processes, and files to talk through that leave nothing behind.
#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace warpcheck {

class Descriptor {
 public:
  /// Throws std::system_error, naming `call`, if that returned no descriptor.
  Descriptor(int number, const char* call);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  int number() const { return number_; }
  /// By which other processes can open the same file, for as long as this one lives.
  std::string path() const;

 private:
  int number_;
};

/// A file in memory that others append to.
class MemoryFile {
 public:
  MemoryFile();

  const Descriptor& descriptor() const { return file_; }
  std::size_t size() const;
  std::string read_from(std::size_t offset) const;
  void clear() const;

 private:
  Descriptor file_;
};

struct Command {
  /// The first is looked up in PATH.
  std::vector<std::string> words;
  /// Added to this process's environment.
  std::map<std::string, std::string> environment;
  /// The child's descriptor, and the one of ours that it is a copy of.
  std::vector<std::pair<int, int>> descriptors;
  /// In a process group of its own, out of the terminal's reach, which is killed with it.
  bool own_group = true;
};

/// How a process ended.
struct WaitStatus {
  int status = 0;
  int signal = 0;

  bool succeeded() const { return status == 0 && signal == 0; }
  /// "exited with status 1", "was killed by SIGSEGV (Segmentation fault)".
  std::string describe() const;
};

/// Is killed on destruction, and when this process ends in any other way.
class Child {
 public:
  /// Throws std::system_error if it cannot be started.
  explicit Child(const Command& command);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// Waits at most that long.
  std::optional<WaitStatus> ending(int milliseconds = 0) const;
  void signal(int number) const;
  pid_t id() const { return pid_; }

 private:
  /// A shell that kills the child once `lifeline_` closes, which even SIGKILL brings about.
  void start_watcher();
  void stop();
  pid_t pid_or_group() const { return own_group_ ? -pid_ : pid_; }

  pid_t pid_;
  bool own_group_;
  pid_t watcher_ = 0;
  std::optional<Descriptor> lifeline_;
};

/// Of any process. One that has ended and has not been reaped is not.
bool is_running(pid_t process);

struct Finished {
  WaitStatus ending;
  /// Its standard output and error together.
  std::string printed;
};

/// Throws std::system_error if it cannot be started, and Interrupted.
Finished run_to_end(Command command);

}  // namespace warpcheck
