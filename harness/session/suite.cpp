#include "session/suite.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "cases/files.hpp"
#include "formats/input_error.hpp"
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

/// Has an empty folder, named like that of its reports, for each run of a test by the CTest that
/// started us.
fs::path this_run(const Options& options) {
  return fs::path(options.out) / fmt::format(".run-{}", ::getppid());
}

/// Different names may have one stem.
std::string folder_of(const std::string& test) {
  const std::string stem = file_stem(test);
  return stem == test ? stem : fmt::format("{}-{:08x}", stem, std::hash<std::string>()(test) >> 32);
}

/// A test may be repeated, and two may have one name. Each run gets a folder of its own.
std::string claim_folder(const std::string& test, const Options& options) {
  fs::create_directories(this_run(options));
  for (int run = 1;; ++run) {
    std::string folder = folder_of(test) + (run == 1 ? "" : fmt::format("~{}", run));
    if (fs::create_directory(this_run(options) / folder)) return folder;
  }
}

/// CTest looks for a program in the working folder before the PATH.
std::vector<std::string> as_ctest_finds(std::vector<std::string> words) {
  if (words[0].find('/') == std::string::npos && fs::is_regular_file(words[0]))
    words[0].insert(0, "./");
  return words;
}

/// Fails if any test has a finding or could not be simulated.
int conclude(const Report& suite, const Options& options) {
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
  own.out = fs::path(options.out) / "tests" / claim_folder(name, options);
  withdraw_reports(own);
  ProgramRun run(name, Device::sim, own, std::make_shared<Suppressions>(own), true);
  const auto write = [&](const Result& result, bool complete) {
    const Report report{
        .results = {result}, .seed = own.seed, .complete = complete, .task = "run " + name};
    write_reports(report, own);
    return report.exit_status();
  };
  WaitStatus ending;
  try {
    // CTest kills a test at its time limit.
    ending = run.run(simulated_command(as_ctest_finds(words), own, memory_limit),
                     [&] { write(run.result(), false); });
  } catch (const InputError& error) {
    Result unstarted = run.result();
    unstarted.blocked = true;
    unstarted.reason = error.what();
    write(unstarted, true);
    throw;
  }
  if (!run.concerns_cuda()) return end_like(ending);

  const Result& result = run.result();
  const bool has_failed = result.verdict == Verdict::fail || result.blocked;
  if (has_failed) say(own, run.closing_line(""));
  log_annotations(result, own);
  const int status = write(result, interrupt_signal() == 0);
  return has_failed ? status : end_like(ending);
}

int summarize_suite(const Options& options) {
  const fs::path out = options.out;
  std::error_code absent;
  std::set<fs::path> runs;
  for (const auto& entry : fs::directory_iterator(this_run(options), absent))
    runs.insert(out / "tests" / entry.path().filename() / "report.json");
  if (runs.empty() && fs::exists(out / "report.json"))
    return conclude(read_json_report(out / "report.json"), options);

  Report suite{.seed = options.seed, .complete = true, .task = "ctest"};
  for (const fs::path& report : runs) {
    if (fs::exists(report)) suite.results.push_back(read_json_report(report).results.at(0));
  }
  write_reports(suite, options);
  fs::remove_all(this_run(options), absent);
  return conclude(suite, options);
}

int require_cuda_in_suite(const Options& options) {
  if (!read_json_report(fs::path(options.out) / "report.json").results.empty())
    return exit_status::passed;
  say(options, "warpcheck: no test called CUDA, so nothing was checked\n");
  return exit_status::could_not_run;
}

int list_suite_tests(const std::vector<std::string>& words, const Options& options) {
  ProgramRun run(words[0], Device::sim, options, std::make_shared<Suppressions>(options), true);
  const WaitStatus ending = run.run(simulated_command(words, options, 0));
  if (run.concerns_cuda() && run.result().blocked) say(options, run.closing_line(""));
  return end_like(ending);
}

}  // namespace warpcheck
