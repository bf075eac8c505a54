#include "session/suite.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "cases/files.hpp"
#include "model/text.hpp"
#include "process/interrupt.hpp"
#include "process/log.hpp"
#include "report/publish.hpp"
#include "report/report_reader.hpp"
#include "report/terminal.hpp"
#include "session/program_run.hpp"

namespace warpcheck {

namespace fs = std::filesystem;

namespace {

/// Has a file, named like its folder, for each test that the CTest which started us has run.
fs::path this_run(const Options& options) {
  return fs::path(options.out) / fmt::format(".run-{}", ::getppid());
}

/// Different names may have one stem.
std::string folder_of(const std::string& test) {
  const std::string stem = file_stem(test);
  return stem == test ? stem : fmt::format("{}-{:08x}", stem, std::hash<std::string>()(test) >> 32);
}

/// CTest looks for a program in the working folder before the PATH.
std::vector<std::string> as_ctest_finds(std::vector<std::string> words) {
  if (words[0].find('/') == std::string::npos && fs::is_regular_file(words[0]))
    words[0].insert(0, "./");
  return words;
}

int end_like(const WaitStatus& ending) {
  if (ending.signal != 0) {
    std::signal(ending.signal, SIG_DFL);
    std::raise(ending.signal);
  }
  return ending.status;
}

}  // namespace

int run_suite_test(const std::string& name, const std::vector<std::string>& words,
                   const Options& options, std::uint64_t memory_limit) {
  Options own = options;
  own.out = fs::path(options.out) / "tests" / folder_of(name);
  withdraw_reports(own);
  ProgramRun run(name, Device::sim, own, true);
  const WaitStatus ending = run.run(simulated_command(as_ctest_finds(words), own, memory_limit));
  if (!run.concerns_cuda()) return end_like(ending);

  const Result& result = run.result();
  const bool has_failed = result.verdict == Verdict::fail || result.blocked;
  if (has_failed) say(own, run.closing_line(""));
  log_annotations(result, own);
  const Report report{.results = {result},
                      .seed = own.seed,
                      .complete = interrupt_signal() == 0,
                      .task = "run " + name};
  write_reports(report, own);
  write_atomically(this_run(options) / folder_of(name), "");
  return has_failed ? report.exit_status() : end_like(ending);
}

int summarize_suite(const Options& options) {
  Report suite{.seed = options.seed, .complete = true, .task = "ctest"};
  std::error_code absent;
  std::set<fs::path> tests;
  for (const auto& entry : fs::directory_iterator(this_run(options), absent))
    tests.insert(entry.path().filename());
  for (const fs::path& test : tests) {
    suite.results.push_back(
        read_json_report(fs::path(options.out) / "tests" / test / "report.json").results.at(0));
  }
  write_reports(suite, options);
  fs::remove_all(this_run(options), absent);

  for (const Result& result : suite.results) {
    if (result.verdict != Verdict::pass) say(options, to_terminal(result, "", options.style.color));
  }
  say(options,
      indented(fmt::format("warpcheck: {} used CUDA, and ran in the simulator: {}\nreport: {}",
                           counted(std::ssize(suite.results), "test"), verdict_counts(suite),
                           (fs::path(options.out) / "report.html").string()),
               0));
  if (suite.exit_status() == exit_status::finding) return exit_status::finding;
  return std::ranges::any_of(suite.results, &Result::blocked) ? exit_status::could_not_run
                                                              : exit_status::passed;
}

int require_cuda_in_suite(const Options& options) {
  if (!read_json_report(fs::path(options.out) / "report.json").results.empty())
    return exit_status::passed;
  say(options, "warpcheck: no test called CUDA, so nothing was checked\n");
  return exit_status::could_not_run;
}

int list_suite_tests(const std::vector<std::string>& words, const Options& options) {
  ProgramRun run(words[0], Device::sim, options, true);
  const WaitStatus ending = run.run(simulated_command(words, options, 0));
  if (run.concerns_cuda() && run.result().blocked) say(options, run.closing_line(""));
  return end_like(ending);
}

}  // namespace warpcheck
