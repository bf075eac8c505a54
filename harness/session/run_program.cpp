#include "session/run_program.hpp"

#include <fmt/core.h>

#include <chrono>

#include "cases/files.hpp"
#include "formats/input_error.hpp"
#include "model/text.hpp"
#include "process/installation.hpp"
#include "process/interrupt.hpp"
#include "process/log.hpp"
#include "process/simulator_link.hpp"
#include "report/html_report.hpp"
#include "report/json_report.hpp"
#include "report/publish.hpp"
#include "report/terminal.hpp"
#include "session/subjects.hpp"
#include "text/join.hpp"

namespace warpcheck {

namespace fs = std::filesystem;

namespace {

class ProgramRun {
 public:
  ProgramRun(const std::string& program, Device device, const Options& options)
      : options_(options), result_{program, "run", device} {}

  /// Returns the program's status, as a shell gives it.
  int run(Command command) {
    simulator_.attach(command, result_.device, options_.strict);
    const WaitStatus ending = watch(command);
    read_records();
    if (!simulator_.connected()) {
      block(
          "the simulator could not be preloaded: the program must be linked dynamically, with nvcc "
          "-cudart shared");
    }
    const int status = ending.signal != 0 ? 128 + ending.signal : ending.status;
    result_.program_status = status;
    conclude(ending);
    return status;
  }

  const Result& result() const { return result_; }

 private:
  void conclude(const WaitStatus& ending) {
    const std::string how_it_ended = "it " + ending.describe();
    const bool found = !result_.failures.empty();
    if (!found && !result_.blocked && result_.cases == 0) {
      block("the program never called the CUDA runtime, so nothing was checked" +
            (ending.succeeded() ? "" : "; " + how_it_ended));
    }
    if (found) {
      result_.verdict = Verdict::fail;
      if (!ending.succeeded() && !result_.blocked)
        result_.notes.push_back("the program " + ending.describe());
    } else if (!result_.blocked && ending.succeeded()) {
      result_.verdict = Verdict::pass;
    } else if (!result_.blocked) {
      // What it would have done had it not failed is not known.
      result_.reason = ending.signal != 0 ? how_it_ended : "the program failed: " + how_it_ended;
    }
  }

  WaitStatus watch(const Command& command) {
    std::optional<Child> child;
    try {
      child.emplace(command);
    } catch (const std::system_error& error) {
      throw InputError(error.what());
    }
    const auto start = std::chrono::steady_clock::now();
    bool interrupt_passed_on = false;
    for (;;) {
      if (const std::optional<WaitStatus> ending = child->ending(50)) return *ending;
      read_records();
      if (interrupt_signal() != 0 && !std::exchange(interrupt_passed_on, true))
        child->signal(interrupt_signal());
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      if (options_.time_limit > 0 && taken.count() > options_.time_limit) {
        add({Kind::hang, fmt::format("the program had not ended after {} s", options_.time_limit)});
        return {};
      }
    }
  }

  void read_records() {
    for (const protocol::Record& record : simulator_.read()) {
      if (std::holds_alternative<protocol::Active>(record)) result_.cases = 1;
      if (const auto* found = std::get_if<protocol::Finding>(&record)) add(finding_of(*found));
      if (const auto* lack = std::get_if<protocol::Unsupported>(&record)) block(lack->message);
      if (const auto* warning = std::get_if<protocol::Warning>(&record)) {
        tell("warning", result_.warnings.emplace_back(describe(*warning)));
      }
    }
  }

  void add(const Finding& finding) {
    result_.failures.push_back({{finding}});
    tell(name_of(finding.kind), finding.message);
  }

  void block(const std::string& reason) {
    result_.blocked = true;
    result_.reason = reason;
  }

  void tell(std::string_view word, const std::string& message) const {
    const Color color = word == "warning" ? Color::yellow : Color::red;
    say(options_, fmt::format("warpcheck: {}\n{}",
                              options_.style.color ? colored(word, color) : std::string(word),
                              indented(message)));
  }

  const Options& options_;
  SimulatorLink simulator_;
  Result result_;
};

std::string outcome_of(const Result& result) {
  if (result.verdict == Verdict::fail) return counted(std::ssize(result.failures), "finding");
  if (result.verdict == Verdict::pass) return "no finding";
  return (result.cases > 0 ? "not run to the end: " : "not run: ") + result.reason;
}

std::string closing_line(const Result& result, const std::string& gpu) {
  const bool cut_short = result.verdict == Verdict::fail && result.blocked;
  return indented(
      fmt::format("warpcheck: {} [{}]  {}{}", result.subject, device_label(result.device, gpu),
                  outcome_of(result), cut_short ? "; not run to the end: " + result.reason : ""),
      0);
}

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
  Command command{.words = words, .own_group = false};
  command.environment[protocol::variable::seed] = std::to_string(options.seed);
  if (options.instruction_budget > 0) {
    command.environment[protocol::variable::instruction_budget] =
        std::to_string(options.instruction_budget);
  }
  if (memory_limit > 0)
    command.environment[protocol::variable::memory_limit] = std::to_string(memory_limit);

  Report report{.seed = options.seed, .task = fmt::format("run {}", join(words, " "))};
  try_to_write(report, options);
  const Gpu gpu = options.devices == Devices::sim ? Gpu{} : find_gpu();
  if (options.devices == Devices::gpu && gpu.name.empty())
    throw CannotRun("there is no GPU: " + gpu.why_none);
  report.gpu = gpu.name;

  int status = 0;
  for (const Device device : {Device::sim, Device::gpu}) {
    const bool hung = !report.results.empty() && report.results[0].shows(Kind::hang);
    if (device == Device::sim ? options.devices == Devices::gpu : gpu.name.empty() || hung)
      continue;
    if (interrupt_signal() != 0) break;
    ProgramRun run(words[0], device, options);
    status = std::max(status, run.run(command));
    report.results.push_back(run.result());
    say(options, closing_line(run.result(), gpu.name));
    log_annotations(run.result(), options);
  }
  report.complete = interrupt_signal() == 0;
  const bool written = try_to_write(report, options);
  if (report.exit_status() == exit_status::finding) return exit_status::finding;
  if (std::ranges::any_of(report.results, &Result::blocked)) return exit_status::could_not_run;
  return status != 0 || written ? status : exit_status::bad_input;
}

}  // namespace warpcheck
