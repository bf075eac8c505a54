#include <fmt/core.h>

#include "cases/files.hpp"
#include "engine/diagnose.hpp"
#include "process/installation.hpp"
#include "report/publish.hpp"
#include "session/failures.hpp"
#include "session/session.hpp"

namespace warpcheck {
namespace {

/// A saved case is never shrunk, and each runs in a worker of its own.
void replay_on(const Target& target, const CaseFile& file, const std::string& path,
               Result& result) {
  Runner runner(target);
  std::vector<std::string> left_out;
  std::string why_not_judged;
  for (const SavedCase& saved : file.cases) {
    if (!saved.is_of(target.operation)) continue;
    if (is_huge(saved.calls) && !(target.options.huge && target.device == Device::gpu)) {
      left_out.emplace_back("the case is huge: it runs only on a GPU, with --huge");
      continue;
    }
    Counterexample counterexample{fitted(saved.calls, target.contract())};
    const Trial& trial = counterexample.trial = runner.run_fresh(counterexample.calls);
    for (const Warning& warning : trial.warnings) result.warnings.push_back(warning.message);
    if (trial.state == Trial::State::outside_contract) left_out.push_back(trial.reason);
    if (trial.state == Trial::State::unjudged) why_not_judged = trial.reason;
    result.unjudged += trial.unjudged();
    if (trial.state == Trial::State::blocked) {
      result.blocked = true;
      result.reason = trial.reason;
    }
    if (!trial.ran()) continue;

    ++result.cases;
    counterexample.calls.resize(trial.calls_made);
    if (trial.failed()) {
      diagnose(target, counterexample);
      result.failures.push_back(to_failure(target, counterexample));
      result.failures.back().case_file = std::filesystem::absolute(path).lexically_normal();
      log_failure(target, result.failures.back());
    } else if (target.options.verbose) {
      std::ranges::copy(describe(target, counterexample.calls, trial),
                        std::back_inserter(result.notes));
    }
  }
  withhold_pass_unless_judged(result, why_not_judged);
  if (left_out.empty() || result.blocked) return;
  if (result.cases == 0) {
    result.reason = left_out.front();
  } else {
    result.notes.push_back(
        fmt::format("{} of the cases did not run: {}", left_out.size(), left_out.front()));
  }
}

}  // namespace

Report replay(const std::string& case_file, const Options& options) {
  withdraw_reports(options);
  // A file that is malformed need not wait for the compiler.
  const std::string text = text_of(case_file);
  parse_case_file(text, case_file, built_in_operations(), UnknownOperations::kept);
  Session session(options);
  const Operations operations = operations_of(session.subjects());
  const CaseFile file = parse_case_file(text, case_file, operations);
  session.set_task("replay " + case_file);
  std::erase_if(session.subjects(), [&](const SubjectInfo& subject) {
    return std::ranges::none_of(file.cases,
                                [&](const auto& saved) { return saved.is_of(*subject.operation); });
  });
  if (session.subjects().empty()) {
    throw CannotRun(fmt::format("{} is for {}, and no subject is", case_file,
                                file.cases[0].calls[0].problem.operation().name));
  }
  return session.run(
      [&](const Target& target, Result& result) { replay_on(target, file, case_file, result); });
}

}  // namespace warpcheck
