// Runs the harness on the modules of correct and of faulty kernels.
#pragma once

#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <string>
#include <vector>

#include <warpcheck/check.hpp>

namespace corpus {

using warpcheck::Kind;

/// A faulty subject, the kind that it must be reported with, and a part of the report which shows
/// that the case has what the fault needs.
struct Caught {
  std::string subject;
  Kind kind;
  std::string counterexample;
};

/// What a person reads of the failures.
inline std::string text_of(const warpcheck::Result& result) {
  std::string text;
  for (const warpcheck::Failure& failure : result.failures) {
    for (const std::string& line : failure.description) text += line + '\n';
    for (const warpcheck::Finding& finding : failure.findings) {
      text += std::string(name_of(finding.kind)) + ": " + finding.message + '\n';
    }
  }
  return text + result.failure_map + result.reason;
}

class Corpus : public testing::Test {
 protected:
  ~Corpus() override { std::filesystem::remove_all(out_); }

  warpcheck::Options options_for(const std::string& module, const std::string& subject) const {
    const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    return {.files = {folder / (module + ".so")},
            .subjects = {subject},
            .devices = warpcheck::Devices::sim,
            .out = out_,
            .jobs = 1};
  }

  /// The sweep alone, so that no fault is caught by the luck of a seed.
  warpcheck::Result sweep(const std::string& faulty_subject, int most_failures = 1) const {
    warpcheck::Options options = options_for("faulty_kernels", faulty_subject);
    options.random_cases = 0;
    options.most_failures = most_failures;
    return warpcheck::check(options).results.at(0);
  }

  std::filesystem::path case_file(const warpcheck::Result& result) const {
    return out_ / result.failures.at(0).case_file;
  }

  static void expect_passed(const warpcheck::Result& result) {
    SCOPED_TRACE(result.subject + '\n' + text_of(result));
    EXPECT_EQ(name_of(result.verdict), "pass");
    EXPECT_FALSE(result.blocked);
    EXPECT_GT(result.cases, 100);
  }

  /// Each fault is found, and its saved case shows it again.
  void expect_caught(const std::vector<Caught>& faults) const {
    for (const auto& [subject, kind, counterexample] : faults) {
      const warpcheck::Result result = sweep(subject);
      SCOPED_TRACE(subject + '\n' + text_of(result));
      EXPECT_EQ(name_of(result.verdict), "fail");
      if (result.failures.empty()) continue;
      EXPECT_TRUE(result.shows(kind)) << "no " << name_of(kind);
      EXPECT_THAT(text_of(result), testing::HasSubstr(counterexample));
      EXPECT_FALSE(result.failures[0].intermittent);

      const warpcheck::Report again =
          warpcheck::replay(case_file(result), options_for("faulty_kernels", subject));
      EXPECT_TRUE(again.results.at(0).shows(result.failures[0].findings.at(0).kind));
    }
  }

 private:
  std::filesystem::path out_ =
      std::filesystem::temp_directory_path() / ("warpcheck-subjects-" + std::to_string(::getpid()));
};

}  // namespace corpus
