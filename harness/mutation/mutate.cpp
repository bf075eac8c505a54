// The command `mutate`.

#include <fmt/core.h>

#include <deque>
#include <mutex>

#include <warpcheck/fuzz.hpp>

#include "engine/parallel.hpp"
#include "formats/input_error.hpp"
#include "model/text.hpp"
#include "mutation/baseline.hpp"
#include "mutation/conventional.hpp"
#include "process/log.hpp"
#include "report/publish.hpp"
#include "session/session.hpp"
#include "session/subject_check.hpp"

namespace warpcheck {
namespace {

using Function = DeviceCode::Function;

struct Mutant {
  const Function* function;
  std::size_t index;
  /// By any subject.
  bool tried = false;
  bool reached = false;
  bool killed = false;

  const protocol::Mark& mark() const { return function->mutants[index]; }
  Counter counter() const { return function->first + mark().counter; }

  void enter(MutationScore& score, bool was_reached, bool was_killed) const {
    ++score.mutants;
    score.killed += was_killed ? 1 : 0;
    if (was_killed) return;
    score.survivors.push_back({function->name, function->files[mark().file],
                               static_cast<int>(mark().line), function->changes[index],
                               was_reached});
  }
};

enum class MutantOutcome : char { survived, killed, not_simulated };

/// A subject that the simulator can run.
struct MutatedSubject {
  MutatedSubject(const Target& of, const DeviceCode& code)
      : target(of), baseline(target, plan_check(target), code) {}

  /// 2 if it launches another instance of the kernel's template, 1 for any kernel of that file.
  int closeness(const Function& kernel) const {
    int closest = 0;
    for (const Function* const own : functions) {
      if (!own->ran(baseline.counts()) || own->lines.empty()) continue;
      if (own->files[0] != kernel.files[0]) continue;
      closest = std::max(closest, own->lines[0].line == kernel.lines[0].line ? 2 : 1);
    }
    return closest;
  }

  Target target;
  Baseline baseline;
  /// The functions whose mutants count for it.
  std::set<const Function*> functions;
};

class MutationRun {
 public:
  MutationRun(const Options& options, const MutateOptions& mutation, Session& session)
      : options_(options), mutation_(mutation), code_(session.subjects(), true) {
    for (const SubjectInfo& subject : session.subjects()) {
      if (subject.contract.has("needs_gpu")) continue;
      mutated_subjects_.emplace_back(session.target(subject, Device::sim), code_);
    }
    assign_functions();
    draw_mutants();
  }

  void examine(const Target& target, Result& result) {
    const MutatedSubject& mutated_subject =
        *std::ranges::find(mutated_subjects_, &target.subject,
                           [](const MutatedSubject& each) { return &each.target.subject; });
    mutated_subject.target.ledger->add_to(result);
    if (!mutated_subject.baseline.passed()) return report_failure(target, result);
    result.cases = mutated_subject.baseline.cases_in(options_.shard);
    if (std::ranges::all_of(mutated_subject.functions,
                            [](auto* each) { return each->mutants.empty(); })) {
      result.blocked = true;
      result.reason = "it launches no kernel that can be mutated";
      return;
    }

    std::optional<Baseline> conventional;
    if (mutation_.conventional) conventional.emplace(target, plan_conventional(target), code_);
    const Baseline& cases = conventional ? *conventional : mutated_subject.baseline;
    std::vector<Mutant*> own;
    for (Mutant& mutant : mutants_) {
      if (mutated_subject.functions.contains(mutant.function)) own.push_back(&mutant);
    }
    const std::vector<MutantOutcome> outcomes = try_mutants(target, cases, own);

    MutationScore& score = result.mutation.emplace();
    for (std::size_t i = 0; i < own.size(); ++i) {
      Mutant& mutant = *own[i];
      const bool reached = cases.counts()[mutant.counter()] > 0;
      mutant.enter(score, reached, outcomes[i] == MutantOutcome::killed);
      mutant.tried = true;
      mutant.reached = mutant.reached || reached;
      mutant.killed = mutant.killed || outcomes[i] == MutantOutcome::killed;
    }
    if (const int64_t count = std::ranges::count(outcomes, MutantOutcome::not_simulated)) {
      result.warnings.push_back("the simulator could not run " + counted(count, "survivor"));
    }
  }

  /// Each mutant once, killed if any subject killed it.
  MutationScore total() const {
    MutationScore score;
    for (const Mutant& mutant : mutants_) {
      if (mutant.tried) mutant.enter(score, mutant.reached, mutant.killed);
    }
    return score;
  }

 private:
  /// A subject answers for the kernels that it launches, and for what they call.
  void assign_functions() {
    std::vector<const Function*> never_launched;
    for (const Function& function : code_.functions()) {
      bool launched = false;
      for (MutatedSubject& mutated_subject : mutated_subjects_) {
        if (!function.ran(mutated_subject.baseline.counts())) continue;
        assign(function, mutated_subject);
        launched = true;
      }
      if (!launched && function.is_kernel && !function.lines.empty())
        never_launched.push_back(&function);
    }
    // With some subjects left out, the other kernels may well be theirs.
    if (!options_.subjects.empty()) return;
    for (const Function* const kernel : never_launched) {
      const auto closeness = [&](const MutatedSubject& mutated_subject) {
        return mutated_subject.closeness(*kernel);
      };
      const int closest = closeness(*std::ranges::max_element(mutated_subjects_, {}, closeness));
      for (MutatedSubject& mutated_subject : mutated_subjects_) {
        if (closeness(mutated_subject) == closest) assign(*kernel, mutated_subject);
      }
    }
  }

  void assign(const Function& function, MutatedSubject& mutated_subject) const {
    mutated_subject.functions.insert(&function);
    for (const std::uint64_t callee : function.callees)
      mutated_subject.functions.insert(code_.find(callee));
  }

  void draw_mutants() {
    std::vector<Mutant> all;
    for (const Function& function : code_.functions()) {
      const auto has_it = [&](const MutatedSubject& each) {
        return each.functions.contains(&function);
      };
      if (std::ranges::none_of(mutated_subjects_, has_it)) continue;
      for (std::size_t i = 0; i < function.mutants.size(); ++i) {
        if (function.mutants[i].line != 0) all.push_back({&function, i});
      }
    }
    if (mutation_.sample > 0 && mutation_.sample < std::ssize(all)) {
      Random(options_.seed).shuffle(all.begin(), all.end());
      all.erase(all.begin() + mutation_.sample, all.end());
    }
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (options_.shard.holds(i)) mutants_.push_back(all[i]);
    }
  }

  std::vector<MutantOutcome> try_mutants(const Target& target, const Baseline& cases,
                                         const std::vector<Mutant*>& mutants) const {
    std::vector<MutantOutcome> outcomes(mutants.size());
    std::mutex mutex;
    Progress progress(options_, target.subject.name);
    std::size_t tried = 0;
    const auto run = [&](Options& limits, std::size_t i) {
      outcomes[i] = try_mutant(target, limits, cases, *mutants[i]);
      const std::scoped_lock lock(mutex);
      progress.show(fmt::format("{} of {} mutants tried", ++tried, mutants.size()));
      return true;
    };
    for_each_in_parallel(target, mutants.size(), [&] { return options_; }, run);
    return outcomes;
  }

  /// In a worker of its own, so that what one mutant leaves behind cannot kill the next.
  MutantOutcome try_mutant(const Target& target, Options& limits, const Baseline& cases,
                           const Mutant& mutant) const {
    const Instruments change{
        .environment = {{protocol::variable::mutant,
                         fmt::format("{}:{}", mutant.function->id, mutant.index)}},
        .oldest_target_only = true};
    const Target changed{target.subject, target.operation, Device::sim,
                         limits,         target.ledger,    &change};
    Runner runner(changed);
    const bool all = mutation_.thorough || mutation_.conventional;
    for (const std::size_t position :
         cases.cases_reaching(*mutant.function, mutant.counter(), all)) {
      // Many mutants loop for ever, and the usual budget takes seconds to run out.
      if (options_.instruction_budget == 0) {
        limits.instruction_budget = 1'000'000 + 50 * cases.instructions(position);
      }
      const Trial trial = runner.run(cases.plan()[position].make());
      if (mutation_.conventional ? fails_conventionally(trial, target.contract())
                                 : trial.failed()) {
        return MutantOutcome::killed;
      }
      if (trial.state == Trial::State::blocked) return MutantOutcome::not_simulated;
    }
    return MutantOutcome::survived;
  }

  void report_failure(const Target& target, Result& result) const {
    check_subject(target, mutated_subjects_.size() > 1 || !options_.subjects.empty(), result);
    result.notes.emplace_back("no mutant was tried, as the subject must pass unchanged first");
    if (!result.failures.empty() || result.blocked) return;
    result.blocked = true;
    result.reason = "it did not pass every case; `warpcheck check` says more";
  }

  const Options& options_;
  const MutateOptions& mutation_;
  DeviceCode code_;
  std::deque<MutatedSubject> mutated_subjects_;
  std::vector<Mutant> mutants_;
};

}  // namespace

Report mutate(const Options& options, const MutateOptions& mutation) {
  withdraw_reports(options);
  if (options.devices == Devices::gpu) {
    throw InputError("mutants run in the simulator; leave out --device gpu");
  }
  Options simulated = options;
  simulated.devices = Devices::sim;
  Session session(simulated);
  session.set_task(fmt::format("mutate --random-cases {} --sample {}{}{}", options.random_cases,
                               mutation.sample, mutation.thorough ? " --thorough" : "",
                               mutation.conventional ? " --conventional" : ""));
  std::optional<MutationRun> run;
  return session.run(
      [&](const Target& target, Result& result) {
        if (!run) run.emplace(simulated, mutation, session);
        run->examine(target, result);
      },
      [&](Report& report) {
        if (run) report.mutation = run->total();
      });
}

}  // namespace warpcheck
