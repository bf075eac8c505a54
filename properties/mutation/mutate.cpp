// The command `mutate`.

#include <fmt/format.h>

#include <deque>
#include <mutex>

#include <warpcheck/fuzz.hpp>

#include "engine/lanes.hpp"
#include "formats/input_error.hpp"
#include "model/text.hpp"
#include "mutation/baseline.hpp"
#include "mutation/conventional.hpp"
#include "process/log.hpp"
#include "report/publish.hpp"
#include "session/examination.hpp"
#include "session/session.hpp"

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

enum class Fate : char { survived, killed, not_simulated };

/// A subject that the simulator can run.
struct Examinee {
  Examinee(const Target& of, const DeviceCode& code)
      : target(of), baseline(target, plan_check(target), code) {}

  /// 2 if it launches another instance of the kernel's template, 1 for any kernel of that file.
  int kinship(const Function& kernel) const {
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
  MutationRun(const Options& options, const MutateOptions& mutation,
              const std::vector<SubjectInfo>& subjects)
      : options_(options), mutation_(mutation), code_(subjects, true) {
    for (const SubjectInfo& subject : subjects) {
      if (subject.contract.has("needs_gpu")) continue;
      const Target target{subject, *operation_named(subject.contract.operation), Device::sim,
                          options};
      examinees_.emplace_back(target, code_);
    }
    assign_functions();
    draw_mutants();
  }

  void examine(const Target& target, Result& result) {
    const Examinee& examinee = *std::ranges::find(
        examinees_, &target.subject, [](const Examinee& each) { return &each.target.subject; });
    if (!examinee.baseline.passed()) return report_failure(target, result);
    result.cases = examinee.baseline.cases_in(options_.shard);
    if (std::ranges::all_of(examinee.functions, [](auto* each) { return each->mutants.empty(); })) {
      result.blocked = true;
      result.reason = "it launches no kernel that can be mutated";
      return;
    }

    std::optional<Baseline> conventional;
    if (mutation_.conventional) conventional.emplace(target, plan_conventional(target), code_);
    const Baseline& cases = conventional ? *conventional : examinee.baseline;
    std::vector<Mutant*> own;
    for (Mutant& mutant : mutants_) {
      if (examinee.functions.contains(mutant.function)) own.push_back(&mutant);
    }
    const std::vector<Fate> fates = try_mutants(target, cases, own);

    MutationScore& score = result.mutation.emplace();
    for (std::size_t i = 0; i < own.size(); ++i) {
      Mutant& mutant = *own[i];
      const bool reached = cases.counts()[mutant.counter()] > 0;
      mutant.enter(score, reached, fates[i] == Fate::killed);
      mutant.tried = true;
      mutant.reached = mutant.reached || reached;
      mutant.killed = mutant.killed || fates[i] == Fate::killed;
    }
    if (const int64_t count = std::ranges::count(fates, Fate::not_simulated)) {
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
      for (Examinee& examinee : examinees_) {
        if (!function.ran(examinee.baseline.counts())) continue;
        assign(function, examinee);
        launched = true;
      }
      if (!launched && function.is_kernel && !function.lines.empty())
        never_launched.push_back(&function);
    }
    // With some subjects left out, the other kernels may well be theirs.
    if (!options_.subjects.empty()) return;
    for (const Function* const kernel : never_launched) {
      const auto kinship = [&](const Examinee& examinee) { return examinee.kinship(*kernel); };
      const int closest = kinship(*std::ranges::max_element(examinees_, {}, kinship));
      for (Examinee& examinee : examinees_) {
        if (kinship(examinee) == closest) assign(*kernel, examinee);
      }
    }
  }

  void assign(const Function& function, Examinee& examinee) const {
    examinee.functions.insert(&function);
    for (const std::uint64_t callee : function.callees)
      examinee.functions.insert(code_.find(callee));
  }

  void draw_mutants() {
    std::vector<Mutant> all;
    for (const Function& function : code_.functions()) {
      const auto has_it = [&](const Examinee& each) { return each.functions.contains(&function); };
      if (std::ranges::none_of(examinees_, has_it)) continue;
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

  std::vector<Fate> try_mutants(const Target& target, const Baseline& cases,
                                const std::vector<Mutant*>& mutants) const {
    std::vector<Fate> fates(mutants.size());
    std::mutex mutex;
    Progress progress(options_, target.subject.name);
    std::size_t tried = 0;
    const auto run = [&](Options& limits, std::size_t i) {
      fates[i] = try_mutant(target, limits, cases, *mutants[i]);
      const std::scoped_lock lock(mutex);
      progress.show(fmt::format("{} of {} mutants tried", ++tried, mutants.size()));
      return true;
    };
    for_each_in_lanes(target, mutants.size(), [&] { return options_; }, run);
    return fates;
  }

  /// In a worker of its own, so that what one mutant leaves behind cannot kill the next.
  Fate try_mutant(const Target& target, Options& limits, const Baseline& cases,
                  const Mutant& mutant) const {
    const Instruments change{
        {{protocol::variable::mutant, fmt::format("{}:{}", mutant.function->id, mutant.index)}}};
    const Target changed{target.subject, target.operation, Device::sim, limits, &change};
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
        return Fate::killed;
      }
      if (trial.state == Trial::State::blocked) return Fate::not_simulated;
    }
    return Fate::survived;
  }

  void report_failure(const Target& target, Result& result) const {
    check_subject(target, examinees_.size() > 1 || !options_.subjects.empty(), result);
    result.notes.emplace_back("no mutant was tried, as the subject must pass unchanged first");
    if (!result.failures.empty() || result.blocked) return;
    result.blocked = true;
    result.reason = "it did not pass every case; `warpcheck check` says more";
  }

  const Options& options_;
  const MutateOptions& mutation_;
  DeviceCode code_;
  std::deque<Examinee> examinees_;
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
        if (!run) run.emplace(simulated, mutation, session.subjects());
        run->examine(target, result);
      },
      [&](Report& report) {
        if (run) report.mutation = run->total();
      });
}

}  // namespace warpcheck
