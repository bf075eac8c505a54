#include "session/program_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "formats/input_error.hpp"
#include "model/text.hpp"
#include "process/interrupt.hpp"
#include "process/log.hpp"
#include "report/measures.hpp"
#include "report/terminal.hpp"

namespace warpcheck {
namespace {

/// The same for one fault in all instantiations of a kernel, and in all processes.
std::string source_key(const protocol::Finding& finding) {
  std::multiset<std::string> stacks;
  const auto add = [&](const std::vector<protocol::SourceLine>& stack) {
    std::string lines;
    for (const protocol::SourceLine& source : stack) {
      lines += source.file.empty() ? finding.kernel + describe(source) : describe(source);
    }
    stacks.insert(lines);
  };
  for (const protocol::DeviceSite& site : finding.sites) add(site.stack);
  if (finding.sites.empty() && (!finding.host || finding.host->stack.empty()))
    return describe(finding);
  if (finding.host) add(finding.host->stack);
  std::string key = fmt::format("{} {}", name_of(finding.kind), finding.routine);
  for (const std::string& lines : stacks) key += "\n" + lines;
  return key;
}

std::string outcome_of(const Result& result) {
  if (result.verdict == Verdict::pass)
    return "no finding" + (result.notes.empty() ? "" : "; " + result.notes.back());
  std::string rest = (result.cases > 0 ? "not run to the end: " : "not run: ") + result.reason;
  if (result.verdict == Verdict::not_run) return rest;
  return counted(std::ssize(result.failures), "finding") +
         (result.reason.empty() ? "" : "; " + rest);
}

}  // namespace

Command simulated_command(const std::vector<std::string>& words, const Options& options,
                          std::uint64_t memory_limit) {
  Command command{.words = words, .own_group = false};
  command.environment[protocol::variable::seed] = std::to_string(options.seed);
  if (options.instruction_budget > 0) {
    command.environment[protocol::variable::instruction_budget] =
        std::to_string(options.instruction_budget);
  }
  if (memory_limit > 0)
    command.environment[protocol::variable::memory_limit] = std::to_string(memory_limit);
  return command;
}

WaitStatus ProgramRun::run(Command command, std::function<void()> after_finding) {
  after_finding_ = std::move(after_finding);
  simulator_.attach(command, result_.device, options_.strict);
  const WaitStatus ending = watch(command);
  read_records();
  if (!simulator_.connected()) {
    block(
        "the simulator could not be preloaded: the program must be linked dynamically, with nvcc "
        "-cudart shared");
  }
  result_.program_status = ending.signal != 0 ? 128 + ending.signal : ending.status;
  ledger_.add_to(result_);
  conclude(ending);
  return ending;
}

std::string ProgramRun::closing_line(const std::string& gpu) const {
  return measure_lines(result_) +
         indented(fmt::format("warpcheck: {} [{}]  {}", result_.subject, device_label(result_, gpu),
                              outcome_of(result_)),
                  0);
}

WaitStatus ProgramRun::watch(const Command& command) {
  std::optional<Child> child;
  try {
    child_ = child.emplace(command).id();
  } catch (const std::system_error& error) {
    throw InputError(error.what());
  }
  const auto start = std::chrono::steady_clock::now();
  bool interrupt_passed_on = false;
  for (;;) {
    const std::optional<WaitStatus> ending = child->ending(50);
    read_records();
    if (ending) {
      std::erase_if(users_of_cuda_, std::not_fn(is_running));
      if (users_of_cuda_.empty() || interrupt_signal() != 0) return *ending;
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    if (interrupt_signal() != 0 && !std::exchange(interrupt_passed_on, true))
      child->signal(interrupt_signal());
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (options_.time_limit > 0 && taken.count() > options_.time_limit) {
      const std::string message =
          fmt::format("the program had not ended after {} s", options_.time_limit);
      result_.failures.push_back({{{Kind::hang, message}}});
      result_.reason = "it was stopped at the time limit";
      tell(name_of(Kind::hang), message);
      return {};
    }
  }
}

void ProgramRun::read_records() {
  std::vector<protocol::Record> records = simulator_.read();
  ledger_.sift(records);
  for (const protocol::Record& record : records) {
    if (const auto* active = std::get_if<protocol::Active>(&record)) {
      ++result_.cases;
      users_of_cuda_.insert(active->process);
    }
    if (const auto* found = std::get_if<protocol::Finding>(&record)) take(*found, false);
    if (const auto* warning = std::get_if<protocol::Warning>(&record)) take(*warning, true);
    if (const auto* cut = std::get_if<protocol::CutShort>(&record); cut && result_.reason.empty())
      result_.reason = cut->reason;
    if (const auto* lack = std::get_if<protocol::Unsupported>(&record)) {
      lacks_something_ = true;
      block(lack->process.id == child_
                ? lack->message
                : fmt::format("{}: {}", lack->process.command, lack->message));
    }
  }
}

void ProgramRun::take(protocol::Finding found, bool is_warning) {
  const protocol::Process process = std::exchange(found.process, {});
  const auto [folded, is_new] =
      folded_.try_emplace((is_warning ? "warning " : "") + source_key(found));
  if (!is_new) {
    if (folded->second) ++result_.failures[*folded->second].findings[0].repeats;
    return;
  }
  if (process.id != child_) found.process = process;
  if (is_warning) {
    result_.warnings.push_back(describe(found));
    if (!quiet_) tell("warning", result_.warnings.back());
    return;
  }
  folded->second = result_.failures.size();
  const Finding finding = finding_of(found);
  result_.failures.push_back({{finding}, {"to suppress it: " + finding.suppression}});
  tell(name_of(finding.kind),
       fmt::format("{}\nusual causes: {}\n{}", finding.message, explain_command(finding.kind),
                   result_.failures.back().description[0]));
  result_.verdict = Verdict::fail;
  if (after_finding_) after_finding_();
}

void ProgramRun::conclude(const WaitStatus& ending) {
  const std::string how_it_ended = "it " + ending.describe();
  const bool found = !result_.failures.empty();
  if (!found && !result_.blocked && result_.cases == 0) {
    block("the program never called the CUDA runtime, so nothing was checked" +
          (ending.succeeded() ? "" : "; " + how_it_ended));
  }
  if (!result_.blocked && ending.signal != 0) result_.reason = how_it_ended;
  if (found) {
    result_.verdict = Verdict::fail;
    if (!ending.succeeded() && !result_.blocked)
      result_.notes.push_back("the program " + ending.describe());
  } else if (!result_.blocked && ending.succeeded()) {
    // A kernel's fault that is suppressed, and that the program outlives, is what it meant to test.
    result_.verdict = Verdict::pass;
    if (!result_.reason.empty())
      result_.notes.push_back("not run to the end: " + std::exchange(result_.reason, ""));
  } else if (!result_.blocked && ending.signal == 0) {
    // What it would have done had it not failed is not known.
    result_.reason = "the program failed: " + how_it_ended;
  }
}

void ProgramRun::block(const std::string& reason) {
  if (!std::exchange(result_.blocked, true)) result_.reason = reason;
}

void ProgramRun::tell(std::string_view word, const std::string& message) const {
  const Color color = word == "warning" ? Color::yellow : Color::red;
  say(options_, fmt::format("warpcheck: {}\n{}",
                            options_.style.color ? colored(word, color) : std::string(word),
                            indented(message)));
}

}  // namespace warpcheck
