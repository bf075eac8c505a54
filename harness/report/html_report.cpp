#include "report/html_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "report/html_drawings.hpp"
#include "report/html_style.hpp"
#include "report/markup.hpp"
#include "report/measures.hpp"
#include "report/terminal.hpp"
#include "text/join.hpp"

namespace warpcheck {
namespace {

std::string badge(Verdict verdict) {
  return fmt::format(R"(<span class="verdict {}">{}</span>)", name_of(verdict),
                     verdict == Verdict::not_run ? "not run" : name_of(verdict));
}

std::string preformatted(std::string_view style, const std::string& text) {
  return text.empty() ? "" : fmt::format("<pre class=\"{}\">{}</pre>\n", style, escaped(text));
}

std::string one_to_a_line(const std::vector<std::string>& lines) { return join(lines, "\n"); }

/// What came of it, in a few words.
std::string outcome_of(const Result& result) {
  if (result.verdict == Verdict::not_run) return result.reason;
  return result.failures.empty() ? counted(result.cases, "case") : kinds_of(result.failures[0]);
}

std::string failure_section(const Failure& failure) {
  std::string html = fmt::format("<section class=\"failure\"><h3>{}</h3>\n", kinds_of(failure));
  std::set<std::pair<std::string, int>> places;
  for (const Finding& finding : failure.findings) {
    html += preformatted("finding", fmt::format("{}: {}", name_of(finding.kind), finding.message));
    if (!finding.file.empty() && places.emplace(finding.file, finding.line).second)
      html += draw_source(finding);
  }
  if (failure.picture) html += draw(*failure.picture);
  html += preformatted("description", one_to_a_line(failure.description));
  if (!failure.output.empty())
    html += "<small>The subject printed</small>" + preformatted("output", failure.output);
  if (!failure.findings.empty()) {
    html += "<small>Usual causes</small>" +
            preformatted("explain", explain_command(failure.findings[0].kind));
  }
  if (!failure.replay_command.empty())
    html += "<small>Replay</small>" + preformatted("replay", failure.replay_command);
  return html + "</section>\n";
}

std::string result_section(const Result& result, std::size_t number, const std::string& gpu) {
  std::string html = fmt::format(
      "<details id=\"result-{}\"{}><summary>{} <h2>{}</h2> <small>{}, {}, {}</small></summary>\n",
      number, result.verdict == Verdict::fail || result.blocked ? " open" : "",
      badge(result.verdict), escaped(result.subject), escaped(result.operation),
      escaped(device_label(result, gpu)), counted(result.cases, "case"));
  if (!result.reason.empty()) {
    html +=
        fmt::format("<p>Not run{}: {}</p>\n", result.verdict == Verdict::fail ? " to the end" : "",
                    escaped(result.reason));
  }
  for (const Failure& failure : result.failures) html += failure_section(failure);
  if (!result.maps.sizes.empty()) html += "<h3>What passes</h3>\n" + draw(result.maps);
  html += preformatted("map", result.failure_map) + preformatted("measures", measure_lines(result));
  html += preformatted("notes", one_to_a_line(result.notes));
  for (const std::string& warning : result.warnings)
    html += preformatted("warning", "warning: " + warning);
  if (!result.contract.empty()) {
    html +=
        "<h3>Contract <small>nothing outside it was checked</small></h3>\n<p class=\"contract\">";
    for (const std::string& call : result.contract) html += "<code>" + escaped(call) + "</code> ";
    html += "</p>\n";
  }
  return html + "</details>\n";
}

}  // namespace

std::string to_html(const Report& report) {
  std::vector<const Result*> results(report.results.size());
  std::ranges::transform(report.results, results.begin(),
                         [](const Result& result) { return &result; });
  std::ranges::stable_partition(results, [](const Result* result) {
    return result->verdict == Verdict::fail || result->blocked;
  });

  std::string rows;
  std::string sections;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Result& result = *results[i];
    rows += fmt::format(
        "<tr><td>{}</td><td><a href=\"#result-{}\">{}</a></td><td>{}</td><td>{}</td></tr>\n",
        badge(result.verdict), i + 1, escaped(result.subject),
        escaped(device_label(result, report.gpu)), escaped(outcome_of(result)));
    sections += result_section(result, i + 1, report.gpu);
  }
  const int status = report.exit_status();
  const Verdict verdict = status == exit_status::passed    ? Verdict::pass
                          : status == exit_status::finding ? Verdict::fail
                                                           : Verdict::not_run;
  const std::string no_gpu = report.no_gpu.empty() ? "" : " No GPU was used: " + report.no_gpu;

  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>warpcheck: {counts}</title>
<style>{style}</style>
</head>
<body>
<h1>{badge} {counts}</h1>
<small>warpcheck {version}, seed {seed}.{no_gpu}</small>
{measures}<table class="verdicts">
<tr><th></th><th>Subject</th><th>Device</th><th>Outcome</th></tr>
{rows}</table>
{sections}</body>
</html>
)",
                     fmt::arg("counts", verdict_counts(report)), fmt::arg("style", style_sheet),
                     fmt::arg("badge", badge(verdict)), fmt::arg("version", WARPCHECK_VERSION),
                     fmt::arg("seed", report.seed), fmt::arg("no_gpu", escaped(no_gpu)),
                     fmt::arg("measures", preformatted("measures", measure_lines(report))),
                     fmt::arg("rows", rows), fmt::arg("sections", sections));
}

}  // namespace warpcheck
