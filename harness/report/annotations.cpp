#include "report/annotations.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>

#include "report/terminal.hpp"
#include "text/join.hpp"

namespace warpcheck {
namespace {

/// With the characters of `special`, and those that would end the command, percent-encoded.
std::string encoded(const std::string& text, std::string_view special = "") {
  std::string visible = indented(text, 0);
  if (!visible.empty()) visible.pop_back();
  std::string code;
  for (const char c : visible) {
    const bool plain = c != '%' && c != '\n' && special.find(c) == std::string_view::npos;
    code += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<int>(c));
  }
  return code;
}

std::string property(const std::string& text) { return encoded(text, ":,"); }

/// GitHub finds a file by its path in the repository.
std::string in_repository(const std::filesystem::path& file) {
  const char* const workspace = std::getenv("GITHUB_WORKSPACE");
  std::error_code unknown;
  const std::filesystem::path relative =
      std::filesystem::relative(file, workspace != nullptr ? workspace : ".", unknown);
  return relative.empty() || *relative.begin() == ".." ? file : relative;
}

}  // namespace

std::string to_annotations(const Result& result) {
  const auto title = [&](std::string_view what) {
    return "title=" +
           property(fmt::format("{} [{}] {}", result.subject, device_label(result, ""), what));
  };
  std::string commands;
  for (const Failure& failure : result.failures) {
    for (const Finding& finding : failure.findings) {
      std::vector<std::string> lines = {finding.message};
      lines.insert(lines.end(), failure.description.begin(), failure.description.end());
      if (!failure.replay_command.empty()) lines.push_back("replay: " + failure.replay_command);
      const std::string place =
          finding.file.empty() ? ""
                               : fmt::format("file={},line={},",
                                             property(in_repository(finding.file)), finding.line);
      commands += fmt::format("::error {}{}::{}\n", place, title(name_of(finding.kind)),
                              encoded(join(lines, "\n")));
    }
  }
  if (result.blocked)
    commands += fmt::format("::error {}::{}\n", title("could not run"), encoded(result.reason));
  return commands;
}

}  // namespace warpcheck
