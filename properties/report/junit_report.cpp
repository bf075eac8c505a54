#include "report/junit_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/markup.hpp"
#include "report/terminal.hpp"

namespace warpcheck {
namespace {

class Suite {
 public:
  void add(const Result& result, const std::string& gpu) {
    const std::string text = escaped(to_terminal(result, gpu));
    std::string place;
    std::string outcome = fmt::format("<system-out>{}</system-out>", text);
    if (result.verdict == Verdict::fail) {
      const Finding& first = result.failures.at(0).findings.at(0);
      if (!first.file.empty())
        place = fmt::format(R"( file="{}" line="{}")", escaped(first.file), first.line);
      outcome = fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", name_of(first.kind),
                            escaped(first.message.substr(0, first.message.find('\n'))), text);
      ++failures_;
    } else if (result.blocked) {
      outcome = error(result.reason);
    } else if (result.program_status != 0) {
      outcome = error(fmt::format("the program ended with status {}", result.program_status));
    } else if (result.verdict == Verdict::not_run) {
      outcome = fmt::format(R"(<skipped message="{}"/>)", escaped(result.reason));
      ++skipped_;
    }
    add_case(result.operation, fmt::format("{}.{}", result.subject, name_of(result.device)), place,
             outcome);
  }

  /// For a run that cannot count as passed, though no result says so.
  void add_error(const std::string& reason) { add_case("warpcheck", "run", "", error(reason)); }

  bool has_errors() const { return errors_ > 0; }

  std::string xml() const {
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="warpcheck" tests="{}" failures="{}" errors="{}" skipped="{}">
{}  </testsuite>
</testsuites>
)",
                       tests_, failures_, errors_, skipped_, cases_);
  }

 private:
  std::string error(const std::string& reason) {
    ++errors_;
    return fmt::format(R"(<error message="{}"/>)", escaped(reason));
  }

  void add_case(const std::string& group, const std::string& name, const std::string& place,
                const std::string& outcome) {
    ++tests_;
    cases_ +=
        fmt::format("    <testcase classname=\"{}\" name=\"{}\"{}>\n      {}\n    </testcase>\n",
                    escaped(group), escaped(name), place, outcome);
  }

  int tests_ = 0;
  int failures_ = 0;
  int errors_ = 0;
  int skipped_ = 0;
  std::string cases_;
};

}  // namespace

std::string to_junit(const Report& report) {
  Suite suite;
  for (const Result& result : report.results) suite.add(result, report.gpu);
  if (!report.complete) {
    suite.add_error("the run did not finish");
  } else if (report.exit_status() == exit_status::could_not_run && !suite.has_errors()) {
    suite.add_error("no case ran");
  }
  return suite.xml();
}

}  // namespace warpcheck
