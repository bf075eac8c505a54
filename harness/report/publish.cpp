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

struct ReportFiles {
  explicit ReportFiles(const std::filesystem::path& out)
      : json(out / "report.json"), junit(out / "junit.xml"), page(out / "report.html") {}

  std::filesystem::path json, junit, page;
};

}  // namespace

void write_reports(const Report& report, const Options& options) {
  const ReportFiles files(options.out);
  write_atomically(files.json, to_json(report));
  write_atomically(files.junit, to_junit(report, options.out));
  write_atomically(files.page, to_html(report));
}

void withdraw_reports(const Options& options) {
  const ReportFiles files(options.out);
  std::error_code absent;
  for (const auto& file : {files.json, files.junit, files.page})
    std::filesystem::remove(file, absent);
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
    say(options, indented("report: " + ReportFiles(options.out).page.string(), 0));
  }
  say(options, summary(report));
}

}  // namespace warpcheck
