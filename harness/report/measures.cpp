#include "report/measures.hpp"

#include <fmt/core.h>

#include <map>

#include "cases/json_numbers.hpp"
#include "coverage/kernel_names.hpp"
#include "model/text.hpp"
#include "report/terminal.hpp"
#include "text/join.hpp"

namespace warpcheck {
namespace {

/// Rounded down, so that 100% means all.
std::string share(int64_t part, int64_t whole, std::string_view noun) {
  const int64_t permille = whole == 0 ? 0 : 1000 * part / whole;
  return fmt::format("{} of {} {} ({}.{}%)", part, whole, noun, permille / 10, permille % 10);
}

void add_score(const MutationScore& score, Json& json) {
  json.update({{"mutants", score.mutants}, {"killed", score.killed}, {"survivors", Json::array()}});
  for (const auto& [kernel, file, line, change, reached] : score.survivors) {
    json["survivors"].push_back({{"file", file},
                                 {"line", line},
                                 {"change", change},
                                 {"reached", reached},
                                 {"kernel", kernel}});
  }
}

std::optional<MutationScore> read_score(const Json& json) {
  if (!json.contains("mutants")) return std::nullopt;
  MutationScore score{json.at("mutants"), json.at("killed")};
  for (const Json& each : json.at("survivors")) {
    score.survivors.push_back({each.at("kernel"), each.at("file"), each.at("line"),
                               each.at("change"), each.at("reached")});
  }
  return score;
}

std::string unjudged_line(const Unjudged& unjudged) {
  std::vector<std::string> parts;
  if (unjudged.cases > 0) parts.push_back(counted(unjudged.cases, "case"));
  if (unjudged.systems > 0)
    parts.push_back(counted(unjudged.systems, "system") + (parts.empty() ? "" : " of others"));
  if (parts.empty()) return {};
  return indented(fmt::format("not judged in this precision: {}", join(parts, ", and ")));
}

/// Unrolling and templates copy a line many times, so like changes to one line are shown once.
std::string survivor_lines(const std::vector<Survivor>& survivors) {
  std::map<std::tuple<std::string, int, bool, std::string>, std::pair<std::string, int>> alike;
  for (const auto& [kernel, file, line, change, reached] : survivors) {
    const std::string what = reached ? change.substr(0, change.find(':')) : "";
    ++alike.try_emplace({file, line, reached, what}, change, 0).first->second.second;
  }
  std::string text;
  for (const auto& [key, group] : alike) {
    const auto& [file, line, reached, what] = key;
    const auto& [change, count] = group;
    const std::string more = count > 1 ? fmt::format(" (and {} like it)", count - 1) : "";
    text += indented(
        fmt::format("survived {}:{}: {}", file.empty() ? "PTX" : file, line,
                    reached ? change + more : counted(count, "mutant") + " that no case reaches"));
  }
  return text;
}

std::string never_launched_lines(const std::vector<std::string>& kernels) {
  constexpr std::size_t most_lines = 12;
  std::vector<std::string> names = folded_by_template(kernels);
  if (names.size() > most_lines) {
    names[most_lines - 1] =
        fmt::format("{} more, which report.json lists", names.size() - most_lines + 1);
    names.resize(most_lines);
  }
  std::string text;
  for (const std::string& name : names) text += indented("never launched: " + name, 0);
  return text;
}

}  // namespace

void add_measures(const Result& result, Json& json) {
  if (result.blocked) json["blocked"] = true;
  if (!result.modelled.empty()) json["modelled"] = result.modelled;
  if (!result.suppressed.empty()) json["suppressed"] = result.suppressed;
  if (result.program_status != 0) json["program_status"] = result.program_status;
  if (result.mutation) add_score(*result.mutation, json);
  if (const auto [cases, systems] = result.unjudged; cases + systems > 0)
    json["unjudged"] = {{"cases", cases}, {"systems", systems}};
  if (result.progress && result.progress->first_failure)
    json["progress"]["first_failure"] = *result.progress->first_failure;
}

void add_measures(const Report& report, Json& json) {
  if (!report.task.empty()) json["task"] = report.task;
  if (!report.kernels.empty()) json["kernels"] = report.kernels;
  if (report.shard.count > 1) {
    json["shard"] = {{"index", report.shard.index}, {"count", report.shard.count}};
  }
  if (const auto& coverage = report.coverage) {
    json["coverage"] = {{"lines", coverage->lines},
                        {"lines_covered", coverage->lines_covered},
                        {"branches", coverage->branches},
                        {"branches_covered", coverage->branches_covered},
                        {"never_launched", coverage->never_launched}};
  }
  if (report.mutation) add_score(*report.mutation, json["mutation"] = Json::object());
}

void read_measures(const Json& json, Result& result) {
  result.blocked = json.value("blocked", false);
  result.program_status = json.value("program_status", 0);
  if (json.contains("modelled")) json["modelled"].get_to(result.modelled);
  if (json.contains("suppressed")) json["suppressed"].get_to(result.suppressed);
  result.mutation = read_score(json);
  if (json.contains("unjudged"))
    result.unjudged = {json["unjudged"].at("cases"), json["unjudged"].at("systems")};
  if (json.contains("progress") && json["progress"].contains("first_failure"))
    result.progress = {json["progress"]["first_failure"].get<int64_t>()};
}

void read_measures(const Json& json, Report& report) {
  report.task = json.value("task", "");
  report.kernels = json.value("kernels", "");
  if (json.contains("shard")) report.shard = {json["shard"].at("index"), json["shard"].at("count")};
  // Its figures are worked out again from the lcov files.
  if (json.contains("coverage")) report.coverage.emplace();
  if (json.contains("mutation")) report.mutation = read_score(json["mutation"]);
}

std::string measure_lines(const Result& result) {
  std::string text = unjudged_line(result.unjudged);
  for (const auto& [entry, count] : result.suppressed)
    text += indented(fmt::format("suppressed {}: {}", count, entry));
  for (const Failure& failure : result.failures) {
    for (const Finding& finding : failure.findings) {
      if (finding.repeats == 0) continue;
      text += indented(fmt::format("the {} at {}:{} came {} more, from other kernels or processes",
                                   name_of(finding.kind), finding.file, finding.line,
                                   counted(finding.repeats, "time")));
    }
  }
  if (!result.mutation) return text;
  return text +
         indented("killed " + share(result.mutation->killed, result.mutation->mutants, "mutants")) +
         survivor_lines(result.mutation->survivors);
}

std::string measure_lines(const Report& report) {
  std::string text;
  if (const auto& coverage = report.coverage) {
    text += never_launched_lines(coverage->never_launched);
    text += coverage->lines == 0
                ? "kernel coverage: no device code has line numbers; compile it with -lineinfo\n"
                : fmt::format("kernel coverage: {}, {}\n",
                              share(coverage->lines_covered, coverage->lines, "lines"),
                              share(coverage->branches_covered, coverage->branches, "branches"));
  }
  if (report.mutation) {
    text += fmt::format("mutation score: killed {}\n",
                        share(report.mutation->killed, report.mutation->mutants, "mutants"));
  }
  if (report.shard.count > 1) {
    text += fmt::format("this is shard {}/{}; `warpcheck merge` gives the verdict of all\n",
                        report.shard.index, report.shard.count);
  }
  return text;
}

}  // namespace warpcheck
