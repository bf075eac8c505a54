// What a run says while it goes on.
#pragma once

#include <chrono>
#include <string>

#include <warpcheck/check.hpp>

namespace warpcheck {

/// What suits that output, going by whether it is a terminal and by the environment.
LogStyle style_of(int descriptor);

/// Prints whole lines to the log, if there is one, so that no CI service takes them for commands.
void say(const Options& options, const std::string& lines);

/// On a terminal, one line that is written over and in the end removed. In a plain log, a line
/// every ten seconds.
class Progress {
 public:
  /// How often `show` should be called.
  static constexpr std::chrono::milliseconds tick{250};

  Progress(const Options& options, std::string label)
      : options_(options), label_(std::move(label)) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(const std::string& state);

 private:
  using Clock = std::chrono::steady_clock;

  const Options& options_;
  std::string label_;
  Clock::time_point last_line_ = Clock::now();
  bool on_screen_ = false;
};

}  // namespace warpcheck
