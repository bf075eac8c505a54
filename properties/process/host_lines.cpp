#include "process/host_lines.hpp"

#include <unistd.h>

#include <cstdlib>
#include <sstream>
#include <system_error>
#include <utility>

#include <warpcheck/protocol/channel.hpp>

#include "process/child.hpp"

namespace warpcheck {
namespace {

/// FILE:LINE for each address of "A from B ..." and, if its function was inlined, for each caller.
std::string look_up(const std::string& program, const std::string& offsets) {
  std::vector<std::string> words = {"addr2line", "--inlines", "--exe=" + program};
  std::istringstream listed(offsets);
  for (std::string word; listed >> word;) {
    if (word != "from") words.push_back(word);
  }
  const Scratch answer;
  const int into = answer.descriptor().number();
  try {
    const Child addr2line(
        {.words = words, .descriptors = {{STDOUT_FILENO, into}, {STDERR_FILENO, into}}});
    const std::optional<Ending> ending = addr2line.ending(30'000);
    return ending && ending->status == 0 ? answer.read_from(0) : "";
  } catch (const std::system_error&) {
    return "";
  }
}

bool is_library_header(const std::string& file) {
  return file.find("/include/c++/") != std::string::npos ||
         file.find("/include/crt/") != std::string::npos || file.ends_with("/cuda_runtime.h");
}

}  // namespace

void name_host_line(Finding& finding) {
  std::string& message = finding.message;
  const std::size_t lead = message.rfind(protocol::host_place);
  const std::size_t plus = message.rfind("+0x");
  if (lead == std::string::npos || plus == std::string::npos || plus < lead) return;
  const std::size_t first = lead + protocol::host_place.size();
  const std::size_t end = std::min(message.find_first_of(",\n", plus), message.size());

  std::istringstream places(
      look_up(message.substr(first, plus - first), message.substr(plus + 1, end - plus - 1)));
  bool in_stub = false;
  for (std::string place; std::getline(places, place);) {
    const std::size_t colon = place.rfind(':');
    const std::string file = place.substr(0, colon);
    const int line = std::atoi(place.substr(colon + 1).c_str());
    // nvcc's stub of a kernel is called by a function that has the line of the kernel itself.
    const bool called_stub = std::exchange(in_stub, file.ends_with(".stub.c"));
    if (line == 0 || is_library_header(file) || in_stub || called_stub) continue;
    message.replace(first, std::min(message.find('\n', plus), message.size()) - first,
                    file + ":" + std::to_string(line));
    if (finding.file.empty()) {
      finding.file = file;
      finding.line = line;
    }
    return;
  }
}

}  // namespace warpcheck
