#include "report/terminal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "model/text.hpp"
#include "process/installation.hpp"
#include "report/measures.hpp"
#include "text/join.hpp"

namespace warpcheck {
namespace {

constexpr std::size_t terminal_width = 100;

std::string contract_lines(const std::vector<std::string>& calls) {
  if (calls.empty()) return {};
  std::string text;
  std::string line = "contract:";
  for (const std::string& call : calls) {
    if (line.size() + call.size() + 4 > terminal_width) text += indented(std::exchange(line, " "));
    line += " " + call + (&call == &calls.back() ? "" : ",");
  }
  return text + indented(line);
}

std::string heading(std::string_view word, std::optional<Color> color, const std::string& subject,
                    const std::string& device, const std::string& rest) {
  return (color ? colored(word, *color) : std::string(word)) +
         indented(fmt::format(" {} [{}]  {}", subject, device, rest), 0);
}

}  // namespace

std::string failure_lines(const std::string& subject, const std::string& device,
                          const Failure& failure, bool color) {
  std::string text = heading("FAIL", color ? std::optional(Color::red) : std::nullopt, subject,
                             device, kinds_of(failure));
  for (const std::string& line : failure.description) text += indented(line);
  const bool one_kind = std::ranges::all_of(failure.findings, [&](const Finding& finding) {
    return finding.kind == failure.findings[0].kind;
  });
  for (const Finding& finding : failure.findings) {
    text += indented(one_kind ? finding.message
                              : fmt::format("{}: {}", name_of(finding.kind), finding.message));
  }
  if (failure.intermittent) text += indented("it did not fail on every try, so a replay may pass");
  if (!failure.output.empty())
    text += indented("the subject printed:") + indented(failure.output, 4);
  if (!failure.findings.empty())
    text += indented("usual causes: " + explain_command(failure.findings[0].kind));
  if (!failure.replay_command.empty()) text += indented("replay: " + failure.replay_command);
  return text;
}

std::string explain_command(Kind kind) {
  return installation::command(fmt::format("explain {}", name_of(kind)));
}

std::string kinds_of(const Failure& failure) {
  std::vector<std::string_view> names;
  for (const Finding& finding : failure.findings) {
    if (std::ranges::count(names, name_of(finding.kind)) == 0)
      names.push_back(name_of(finding.kind));
  }
  return fmt::format("{}{}", join(names, ", "), failure.intermittent ? " (intermittent)" : "");
}

std::string device_label(const Result& result, const std::string& gpu) {
  if (result.device == Device::gpu) return gpu.empty() ? "gpu" : "gpu: " + gpu;
  return result.modelled.empty()
             ? "simulator"
             : fmt::format("simulator, {} modelled", join(result.modelled, " and "));
}

std::string colored(std::string_view word, Color color) {
  return fmt::format("\033[1;{}m{}\033[0m", static_cast<int>(color), word);
}

std::string to_terminal(const Result& result, const std::string& gpu, bool color) {
  std::string text;
  for (const Failure& failure : result.failures)
    text += failure_lines(result.subject, device_label(result, gpu), failure, color);
  return text + closing_lines(result, gpu, color);
}

std::string closing_lines(const Result& result, const std::string& gpu, bool color) {
  const auto verdict = [&](std::string_view word, Color hue, const std::string& rest) {
    return heading(word, color ? std::optional(hue) : std::nullopt, result.subject,
                   device_label(result, gpu), rest);
  };
  std::string text = indented(result.failure_map);
  if (result.verdict == Verdict::not_run) text = verdict("not run", Color::yellow, result.reason);
  if (result.verdict == Verdict::pass)
    text = verdict("pass", Color::green, counted(result.cases, "case"));
  if (result.verdict == Verdict::fail && !result.reason.empty()) {
    text += indented("not run to the end: " + result.reason);
  }
  text += measure_lines(result);
  for (const std::string& note : result.notes) text += indented(note);
  for (const std::string& warning : result.warnings) text += indented("warning: " + warning);
  return result.verdict == Verdict::not_run ? text : text + contract_lines(result.contract);
}

std::string verdict_counts(const Report& report) {
  const auto count = [&](Verdict verdict) {
    return std::ranges::count(report.results, verdict, &Result::verdict);
  };
  return fmt::format("{}{} passed, {} failed, {} not run",
                     report.complete ? "" : "interrupted: ", count(Verdict::pass),
                     count(Verdict::fail), count(Verdict::not_run));
}

std::string summary(const Report& report) {
  const std::string text =
      report.no_gpu.empty() ? "" : indented("no GPU was used: " + report.no_gpu, 0);
  return text + measure_lines(report) + verdict_counts(report) + "\n";
}

}  // namespace warpcheck
