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

  /// "exited with status 1", "was killed by SIGSEGV (Segmentation fault)".
  std::string describe() const;
};

/// Is killed on destruction.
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

 private:
  pid_t pid_ = 0;
  bool own_group_;
};

}  // namespace warpcheck
