#include "cli/explain.hpp"

#include <fmt/core.h>

#include <fstream>
#include <vector>

#include "formats/input_error.hpp"
#include "process/installation.hpp"
#include "text/join.hpp"

namespace warpcheck {

std::string manual_entry(const std::string& kind) {
  const std::filesystem::path file =
      installation::prefix() / "share/doc/warpcheck/docs/findings.md";
  std::ifstream page(file);
  if (!page) throw CannotRun(installation::missing(file));

  constexpr std::string_view heading = "## ";
  std::vector<std::string> kinds;
  std::string entry;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with(heading)) kinds.push_back(line.substr(heading.size()));
    if (!kinds.empty() && kinds.back() == kind) entry += line + '\n';
  }
  if (entry.empty()) {
    throw InputError(
        fmt::format("\"{}\" is no kind of finding; there are: {}", kind, join(kinds, ", ")));
  }
  return entry;
}

}  // namespace warpcheck
