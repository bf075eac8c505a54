#include "report/publish.hpp"

#include <ostream>

#include "cases/files.hpp"
#include "process/log.hpp"
#include "report/annotations.hpp"
#include "report/html_report.hpp"
#include "report/json_report.hpp"
#include "report/junit_report.hpp"
#include "report/terminal.hpp"

namespace warpcheck {
namespace {

std::filesystem::path page_of(const Options& options) {
  return std::filesystem::path(options.out) / "report.html";
}

}  // namespace

void write_reports(const Report& report, const Options& options) {
  const std::filesystem::path folder = options.out;
  write_atomically(folder / "report.json", to_json(report));
  write_atomically(folder / "junit.xml", to_junit(report));
  write_atomically(page_of(options), to_html(report));
}

void log_result(const Result& result, const std::string& gpu, const Options& options) {
  say(options, to_terminal(result, gpu, options.style.color));
  log_annotations(result, options);
}

void log_annotations(const Result& result, const Options& options) {
  if (options.log == nullptr || !options.style.annotations) return;
  *options.log << to_annotations(result) << std::flush;
}

void log_summary(const Report& report, const Options& options) {
  if (report.exit_status() == exit_status::finding) {
    say(options, indented("report: " + page_of(options).string(), 0));
  }
  say(options, summary(report));
}

}  // namespace warpcheck
