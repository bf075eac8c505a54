#include "session/failure_reporter.hpp"

#include <fmt/core.h>

#include "cases/files.hpp"
#include "engine/diagnose.hpp"
#include "formats/input_error.hpp"
#include "process/interrupt.hpp"
#include "process/log.hpp"
#include "report/terminal.hpp"
#include "session/failures.hpp"

namespace warpcheck {

namespace fs = std::filesystem;

namespace {

/// Of a case file that goes to the terminal, because it cannot go to the disk.
constexpr std::size_t longest_printed = 16'000;

std::string text_of(const Target& target, const Counterexample& counterexample) {
  return to_text(to_case_file(target, counterexample.calls, counterexample.trial.kinds()));
}

}  // namespace

bool FailureReporter::report(const Plan& plan, const FoundFailure& found) {
  Counterexample counterexample = counterexample_of(plan, found);
  const Case seen = counterexample.calls;
  fs::path unshrunk;
  try {
    if (!known_.is_new(seen, found.trial)) return true;
    unshrunk = save_as_seen(counterexample);
    announce(found.trial, unshrunk);
    // A later failure must not shrink into an earlier one.
    investigate(target_, plan, found, counterexample,
                [&](const Case& calls, const Trial& trial) { return known_.is_new(calls, trial); });
    diagnose(target_, counterexample);
  } catch (const Interrupted&) {
    result_.notes.emplace_back("shrinking was interrupted");
  }

  if (known_.add(counterexample, seen)) {
    add(counterexample);
    // It is all that there is, if the disk has filled up since.
    if (result_.failures.back().case_file.empty()) unshrunk.clear();
  } else {
    say(target_.options, indented("it is one of the failures above"));
  }
  std::error_code absent;
  fs::remove(unshrunk, absent);
  const int most = target_.options.most_failures;
  return std::ssize(result_.failures) < most && ++investigations_ < 2 * most;
}

void FailureReporter::save_interrupted(const Case& calls) {
  try {
    const auto [file, is_new] =
        save_numbered(folder("interrupted"), file_stem(target_.subject.name),
                      to_text(to_case_file(target_, calls, {})));
    result_.notes.push_back("the case that was running is in " + file.string());
  } catch (const InputError& error) {
    result_.notes.push_back(fmt::format("the case that was running is lost: {}", error.what()));
  }
}

fs::path FailureReporter::folder(const char* name) const {
  return fs::path(target_.options.out) / name;
}

/// Shrinking may take minutes, and the run may not live to see its end.
void FailureReporter::announce(const Trial& trial, const fs::path& file) const {
  const std::string message = causes_among(trial.findings).at(0).message;
  say(target_.options,
      indented(fmt::format("... {}: found {}; shrinking {}", target_.subject.name,
                           kinds_of({trial.findings}), file.empty() ? "it" : file.string()),
               0) +
          indented(message));
}

/// Under a name of its own, since a numbered file may be another run's too, and must never change.
fs::path FailureReporter::save_as_seen(const Counterexample& seen) const {
  fs::path file = folder("failures") /
                  fmt::format("{}-seen-{}.json", file_stem(target_.subject.name), unique_word());
  try {
    write_atomically(file, text_of(target_, seen));
  } catch (const InputError&) {
    file.clear();  // The shrunk case may still fit, and otherwise the failure says why not.
  }
  return file;
}

void FailureReporter::add(const Counterexample& counterexample) {
  Failure failure = to_failure(target_, counterexample);
  const std::string text = text_of(target_, counterexample);
  try {
    const auto [file, is_new] =
        save_numbered(folder("failures"), file_stem(target_.subject.name), text);
    failure.case_file = "failures" / file.filename();
    failure.replay_command = replay_command(target_, file, name_subject_);
  } catch (const InputError& error) {
    failure.description.push_back(fmt::format("the case is not saved: {}", error.what()));
    if (text.size() <= longest_printed) failure.description.push_back(text);
  }
  needs_earlier_calls_ = needs_earlier_calls_ || counterexample.calls.size() > 1;
  last_failure_ = counterexample.calls[counterexample.trial.call()].problem.extents();
  log_failure(target_, failure);
  result_.failures.push_back(std::move(failure));
}

}  // namespace warpcheck
