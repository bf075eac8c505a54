#include "session/run_program.hpp"

#include <fmt/core.h>

#include "cases/files.hpp"
#include "formats/input_error.hpp"
#include "process/installation.hpp"
#include "process/interrupt.hpp"
#include "process/log.hpp"
#include "report/html_report.hpp"
#include "report/json_report.hpp"
#include "report/publish.hpp"
#include "report/terminal.hpp"
#include "session/program_run.hpp"
#include "session/subjects.hpp"
#include "text/join.hpp"

namespace warpcheck {

namespace fs = std::filesystem;

namespace {

/// These findings have no case file, and the next run with this folder replaces the reports.
void keep_findings(const Report& report, const Options& options) {
  const std::string program = fs::path(report.results.front().subject).filename();
  fs::path file =
      save_numbered(fs::path(options.out) / "runs", file_stem(program), to_json(report)).first;
  write_atomically(file.replace_extension(".html"), to_html(report));
  say(options, indented("warpcheck: the findings are kept in " + file.string(), 0));
}

/// A full disk must not keep the program from running, or change the status of a finding.
bool try_to_write(const Report& report, const Options& options) try {
  if (report.exit_status() == exit_status::finding) keep_findings(report, options);
  write_reports(report, options);
  return true;
} catch (const InputError& error) {
  if (!report.results.empty()) say(options, indented(std::string("warpcheck: ") + error.what(), 0));
  withdraw_reports(options);
  return false;
}

}  // namespace

int run_program(const std::vector<std::string>& words, const Options& options,
                std::uint64_t memory_limit) {
  const Command command = simulated_command(words, options, memory_limit);
  Report report{.seed = options.seed, .task = fmt::format("run {}", join(words, " "))};
  try_to_write(report, options);
  const Gpu gpu = options.devices == Devices::sim ? Gpu{} : find_gpu();
  if (options.devices == Devices::gpu && gpu.name.empty())
    throw CannotRun("there is no GPU: " + gpu.why_none);
  report.gpu = gpu.name;

  const auto suppressions = std::make_shared<Suppressions>(options);
  int status = 0;
  for (const Device device : {Device::sim, Device::gpu}) {
    const bool hung = !report.results.empty() && report.results[0].shows(Kind::hang);
    if (device == Device::sim ? options.devices == Devices::gpu : gpu.name.empty() || hung)
      continue;
    if (interrupt_signal() != 0) break;
    ProgramRun run(words[0], device, options, suppressions);
    run.run(command);
    status = std::max(status, run.result().program_status);
    report.results.push_back(run.result());
    say(options, run.closing_line(gpu.name));
    log_annotations(run.result(), options);
  }
  report.complete = interrupt_signal() == 0;
  const bool written = try_to_write(report, options);
  if (report.exit_status() == exit_status::finding) return exit_status::finding;
  if (std::ranges::any_of(report.results, &Result::blocked)) return exit_status::could_not_run;
  return status != 0 || written ? status : exit_status::bad_input;
}

}  // namespace warpcheck
