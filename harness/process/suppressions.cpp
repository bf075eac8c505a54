#include "process/suppressions.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <warpcheck/protocol/names.hpp>

#include "formats/input_error.hpp"
#include "formats/line_reader.hpp"
#include "process/default_suppressions.hpp"
#include "process/host_lines.hpp"

namespace warpcheck {
namespace {

using protocol::SourceLine;
using Stack = std::vector<SourceLine>;

constexpr std::string_view copy_kind = "uninitialized-copy";

std::string trimmed(const std::string& text) {
  const std::size_t first = text.find_first_not_of(" \t\r");
  return first == std::string::npos
             ? ""
             : text.substr(first, text.find_last_not_of(" \t\r") + 1 - first);
}

std::vector<std::string> split(const std::string& text, std::string_view separator) {
  std::vector<std::string> parts;
  for (std::size_t at = 0; at <= text.size();) {
    const std::size_t end = std::min(text.find(separator, at), text.size());
    parts.push_back(trimmed(text.substr(at, end - at)));
    at = end + separator.size();
  }
  return parts;
}

/// One for each thread that the finding is about, or else that of host code.
std::vector<Stack> stacks_of(const protocol::Finding& finding) {
  std::vector<Stack> stacks(finding.sites.size());
  std::ranges::transform(finding.sites, stacks.begin(), &protocol::DeviceSite::stack);
  if (stacks.empty()) {
    Stack& stack = stacks.emplace_back();
    if (!finding.routine.empty())
      stack.push_back({.function = finding.routine.substr(0, finding.routine.find("_v2"))});
    if (finding.host)
      stack.insert(stack.end(), finding.host->stack.begin(), finding.host->stack.end());
    if (finding.host && finding.host->stack.empty())
      stack.push_back({.file = finding.host->object});
  }
  for (Stack& stack : stacks) stack.push_back({.function = protocol::bare_name(finding.kernel)});
  return stacks;
}

/// A pattern may leave out the outer scopes of a function, and the folders of a file.
bool names(const std::string& pattern, const SourceLine& frame) {
  const auto ends_with = [&](const std::string& name, const char* separator) {
    return ::fnmatch(("*" + (separator + pattern)).c_str(), (separator + name).c_str(), 0) == 0;
  };
  return ends_with(frame.function, "::") ||
         (!frame.file.empty() && (ends_with(frame.file, "/") ||
                                  ends_with(fmt::format("{}:{}", frame.file, frame.line), "/")));
}

/// A pattern that matches this frame and as few others as can be.
std::string pattern_for(const SourceLine& frame) {
  std::string name = std::filesystem::path(frame.file).filename();
  if (name.empty()) name = frame.function;
  if (name.empty()) return "*";
  std::ranges::replace_if(
      name, [](char c) { return std::string_view("\\[]*<&#\n").find(c) != std::string_view::npos; },
      '?');
  return frame.file.empty() || frame.line == 0 ? name : fmt::format("{}:{}", name, frame.line);
}

}  // namespace

Suppressions::Suppressions(const Options& options) {
  if (options.default_suppressions) {
    std::istringstream lines{std::string(default_suppressions)};
    for (std::string line; std::getline(lines, line);) add(line, "");
  }
  for (const std::string& file : options.suppressions) {
    formats::LineReader lines(file);
    while (const auto line = lines.next())
      add(std::string(*line), fmt::format("{}:{}", file, lines.line()));
  }
}

void Suppressions::add(const std::string& line, const std::string& where) {
  Entry entry{trimmed(line)};
  if (entry.text.empty() || entry.text.starts_with('#')) return;
  const auto refuse = [&](const std::string& why) {
    throw InputError(fmt::format("{}: {}; an entry is like data-race:solver.cu:12", where, why));
  };
  const std::size_t colon = entry.text.find(':');
  entry.kind = trimmed(entry.text.substr(0, colon));
  if (colon == std::string::npos) refuse("there is no colon");
  if (!kind_named(entry.kind) && entry.kind != "*" && entry.kind != "leak" &&
      entry.kind != copy_kind)
    refuse(fmt::format("\"{}\" is no kind of finding", entry.kind));
  for (const std::string& text : split(entry.text.substr(colon + 1), " & ")) {
    const bool is_innermost = text.starts_with('^');
    entry.places.push_back({is_innermost, split(text.substr(is_innermost ? 1 : 0), " < ")});
    if (std::ranges::count(entry.places.back().frames, "") > 0) refuse("a place is empty");
  }
  if (entry.places.size() > 2) refuse("it has more than two places");
  entries_.push_back(std::move(entry));
}

const std::string* Suppressions::entry_matching(const protocol::Finding& finding) const {
  const std::vector<Stack> stacks = stacks_of(finding);
  const auto is_in = [](const Place& place, const Stack& stack) {
    const auto found = std::ranges::search(
        stack, place.frames,
        [](const SourceLine& frame, const std::string& pattern) { return names(pattern, frame); });
    return !found.empty() && (!place.is_innermost || found.begin() == stack.begin());
  };
  const auto matches = [&](const Entry& entry) {
    if (entry.kind != "*" && entry.kind != name_of(finding.kind) &&
        !(entry.kind == copy_kind && finding.is_copy))
      return false;
    for (const Stack& one : stacks) {
      const auto is_second = [&](const Stack& other) {
        return &other != &one && is_in(entry.places[1], other);
      };
      if (is_in(entry.places[0], one) &&
          (entry.places.size() == 1 || std::ranges::any_of(stacks, is_second)))
        return true;
    }
    return false;
  };
  const auto entry = std::ranges::find_if(entries_, matches);
  return entry != entries_.end() ? &entry->text : nullptr;
}

std::string Suppressions::entry_for(const protocol::Finding& finding) {
  std::string entry = fmt::format("{}:", name_of(finding.kind));
  const std::vector<Stack> stacks = stacks_of(finding);
  for (std::size_t i = 0; i < std::min<std::size_t>(stacks.size(), 2); ++i) {
    const Stack& stack = stacks[i];
    entry += (i == 0 ? "^" : " & ^") + pattern_for(stack[0]);
    // A routine's or a library's own line is the same for all its callers.
    for (std::size_t at = 1; at + 1 < stack.size() && !is_users(stack[at - 1]); ++at) {
      entry += " < " + pattern_for(stack[at]);
    }
  }
  return entry;
}

}  // namespace warpcheck
