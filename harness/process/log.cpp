#include "process/log.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cctype>
#include <cstdlib>
#include <mutex>
#include <ostream>
#include <random>
#include <utility>

#include "model/text.hpp"

namespace warpcheck {
namespace {

constexpr std::string_view erase_line = "\r\033[K";

/// Failures are printed as they come, by whichever thread has them, over any line of progress.
std::recursive_mutex log_mutex;
bool progress_on_screen = false;

void erase_progress(std::ostream& log) {
  if (std::exchange(progress_on_screen, false)) log << erase_line << std::flush;
}

std::string_view setting(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr ? value : "";
}

/// GitHub's runner obeys a line that begins with "::", after any blanks, or that holds "##[".
bool may_hold_command(const std::string& lines) {
  for (auto at = lines.find("::"); at != std::string::npos; at = lines.find("::", at + 1)) {
    // A name in C++, such as std::vector, is what most of them are.
    if (at == 0 || std::isalnum(static_cast<unsigned char>(lines[at - 1])) == 0) return true;
  }
  return lines.find("##[") != std::string::npos;
}

}  // namespace

LogStyle style_of(int descriptor) {
  const bool terminal = ::isatty(descriptor) == 1 && setting("TERM") != "dumb";
  return {.color = terminal && setting("NO_COLOR").empty(),
          .live = terminal,
          .annotations = setting("GITHUB_ACTIONS") == "true"};
}

void say(const Options& options, const std::string& lines) {
  if (options.log == nullptr) return;
  const std::scoped_lock lock(log_mutex);
  if (options.style.live) erase_progress(*options.log);
  if (options.style.annotations && may_hold_command(lines)) {
    std::random_device random;
    const std::string token = fmt::format("warpcheck-{:08x}{:08x}", random(), random());
    *options.log << fmt::format("::stop-commands::{0}\n{1}::{0}::\n", token, lines);
  } else {
    *options.log << lines;
  }
  options.log->flush();
}

Progress::~Progress() {
  const std::scoped_lock lock(log_mutex);
  if (on_screen_) erase_progress(*options_.log);
}

void Progress::show(const std::string& state) {
  if (options_.log == nullptr) return;
  const std::string lines = indented(fmt::format("... {}: {}", label_, state), 0);
  const std::scoped_lock lock(log_mutex);
  if (options_.style.live) {
    // Wrapping is turned off for it, as a line that wrapped could not be written over.
    *options_.log << erase_line << "\033[?7l" << lines.substr(0, lines.find('\n')) << "\033[?7h"
                  << std::flush;
    on_screen_ = progress_on_screen = true;
  } else if (Clock::now() - last_line_ >= std::chrono::seconds(10)) {
    say(options_, lines);
    last_line_ = Clock::now();
  }
}

}  // namespace warpcheck
