#include "cli/explain.hpp"

#include <fmt/core.h>

#include <fstream>
#include <vector>

#include <regex>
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
  bool in_code = false;
  const std::regex link(R"(\[([^\]]*)\]\([^)]*\))");
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with(heading)) kinds.push_back(line.erase(0, heading.size()));
    if (kinds.empty() || kinds.back() != kind) continue;
    if (line.starts_with("```")) {
      in_code = !in_code;
    } else {
      entry +=
          (in_code && !line.empty() ? "    " + line : std::regex_replace(line, link, "$1")) + '\n';
    }
  }
  if (entry.empty()) {
    throw InputError(fmt::format(
        "{}; there are: {}",
        kind.empty() ? "name a kind of finding" : '"' + kind + "\" is no kind of finding",
        join(kinds, ", ")));
  }
  return fmt::format("{}With its links, this is in {}\n", entry, file.string());
}

}  // namespace warpcheck
