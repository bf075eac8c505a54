// The command `fuzz`: which subjects get how much of the time.

#include <malloc.h>

#include <warpcheck/fuzz.hpp>

#include "coverage/coverage_meter.hpp"
#include "coverage/kernel_names.hpp"
#include "fuzzing/campaign.hpp"
#include "model/text.hpp"
#include "process/interrupt.hpp"
#include "process/log.hpp"
#include "report/publish.hpp"
#include "session/session.hpp"

namespace warpcheck {
namespace {

using Clock = Campaign::Clock;

/// glibc would keep the last subject's pool for the rest of the run, and for each thread twice the
/// largest array that was ever freed.
void release_free_memory() {
  constexpr int most_kept = 4 << 20;
  ::mallopt(M_MMAP_THRESHOLD, most_kept);
  ::mallopt(M_TRIM_THRESHOLD, most_kept);
  ::malloc_trim(0);
}

class FuzzRun {
 public:
  FuzzRun(const Options& options, const FuzzOptions& fuzzing, Session& session)
      : options_(options), fuzzing_(fuzzing), session_(session) {
    const bool probed = !fuzzing.unguided || options.coverage || fuzzing.changed_only;
    if (options.devices != Devices::gpu && probed) {
      counts_ = code_.emplace(session.subjects(), false).no_counts();
    }
    for (const SubjectInfo& subject : session.subjects()) {
      const KernelMemory memory(fuzzing.corpus, subject);
      // Without its PTX there is no telling whether a subject has changed.
      const bool compared = fuzzing.changed_only && !subject.contract.has("needs_gpu");
      if (!compared || memory.is_outdated(*code_)) wanted_.insert(&subject);
      if (!compared) continue;
      for (const DeviceCode::Function& kernel : code_->functions()) {
        if (kernel.is_kernel && !memory.knows(kernel)) changed_.insert(&kernel);
      }
    }
  }

  void examine(const Target& target, Result& result) {
    if (!end_) end_ = Clock::now() + duration_of(fuzzing_.seconds);
    const DeviceCode* const code = target.device == Device::sim && code_ ? &*code_ : nullptr;
    const bool name_subject = session_.subjects().size() > 1 || !options_.subjects.empty();
    const KernelMemory memory(fuzzing_.corpus, target.subject);
    release_free_memory();
    Campaign campaign(target, fuzzing_, code, name_subject, result);
    campaign.replay_corpus();

    // The host code may have changed, and now launch other kernels.
    const auto is_new = [&](const DeviceCode::Function& function) {
      return function.is_kernel && function.ran(campaign.counts()) &&
             !memory.saw_launched(function);
    };
    if (result.cases == 0 || (code != nullptr && std::ranges::any_of(code->functions(), is_new))) {
      wanted_.insert(&target.subject);
    }
    const bool searches = wanted_.contains(&target.subject) && fuzzing_.seconds > 0;
    if (searches) campaign.search_until(deadline_for(target));
    throw_if_interrupted();

    if (result.cases == 0 && !result.blocked) {
      result.blocked = true;
      result.reason =
          searches ? "no case ran in its share of the time" : "the corpus has no case for it";
    }
    if (result.cases > 0) result.notes.push_back(campaign.describe());
    if (!wanted_.contains(&target.subject)) {
      result.notes.emplace_back("its kernels are unchanged, so the corpus was only replayed");
    }
    if (code == nullptr) return;
    std::ranges::transform(counts_, campaign.counts(), counts_.begin(), std::plus());
    if (fuzzing_.changed_only) note_unreached(memory, campaign.counts(), result);
    if (searches && result.failures.empty() && !result.blocked && !fuzzing_.unguided) {
      memory.save(*code, campaign.counts());
    }
  }

  void finish(Report& report) const {
    note_unlaunched(report);
    if (options_.coverage) SourceCoverage(*code_, counts_).publish(report, options_.out);
  }

 private:
  static Clock::duration duration_of(double seconds) {
    return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
  }

  /// An equal share of what is left; but some time, even if replays have taken it all.
  Clock::time_point deadline_for(const Target& target) const {
    int64_t all = 0;
    int64_t left = 0;
    for (const SubjectInfo* const subject : wanted_) {
      const bool simulated =
          options_.devices != Devices::gpu && !subject->contract.has("needs_gpu");
      const bool on_gpu = session_.has_gpu();
      const int64_t turns = (simulated ? 1 : 0) + (on_gpu ? 1 : 0);
      all += turns;
      if (subject > &target.subject) left += turns;
      if (subject == &target.subject) left += target.device == Device::sim ? turns : 1;
    }
    const auto now = Clock::now();
    return now + std::max((*end_ - now) / left, duration_of(fuzzing_.seconds) / (4 * all));
  }

  /// Of the changed kernels that the subject launched.
  void note_unreached(const KernelMemory& memory, const Counts& counts, Result& result) const {
    std::set<const DeviceCode::Function*> launched;
    for (const DeviceCode::Function* const kernel : changed_) {
      if (!kernel->ran(counts) || kernel->files.empty() || memory.knows(*kernel)) continue;
      launched.insert(kernel);
      for (const std::uint64_t callee : kernel->callees) launched.insert(code_->find(callee));
    }
    if (launched.empty()) return;
    SourceCoverage coverage;
    for (const DeviceCode::Function* const function : launched) coverage.add(*function, counts);
    const std::vector<std::string> unreached = coverage.unreached_lines();
    if (unreached.empty())
      result.notes.emplace_back("every line of the changed kernels that it launched was reached");
    for (const std::string& lines : unreached) {
      result.notes.push_back("in changed kernels, no case reached " + lines);
    }
  }

  /// Whose they are is not known, so every result gets the note.
  void note_unlaunched(Report& report) const {
    std::vector<std::string> unlaunched;
    for (const DeviceCode::Function* const kernel : changed_) {
      if (!kernel->ran(counts_) && !kernel->files.empty()) unlaunched.push_back(kernel->name);
    }
    for (const std::string& name : folded_by_template(unlaunched)) {
      const std::string note = "no case launched the changed kernel " + name;
      say(options_, indented(note, 0));
      for (Result& result : report.results) result.notes.push_back(note);
    }
  }

  const Options& options_;
  const FuzzOptions& fuzzing_;
  Session& session_;
  std::optional<DeviceCode> code_;
  Counts counts_;
  /// With --changed, the kernels that are new to any subject.
  std::set<const DeviceCode::Function*> changed_;
  /// The subjects that share the time. They lie in one array, in the order of their turns.
  std::set<const SubjectInfo*> wanted_;
  std::optional<Clock::time_point> end_;
};

}  // namespace

Report fuzz(const Options& options, const FuzzOptions& fuzzing) {
  withdraw_reports(options);
  if (options.coverage) CoverageMeter::refuse_gpu(options);
  if (options.devices == Devices::gpu && (fuzzing.changed_only || fuzzing.minimize)) {
    throw InputError("--changed and --minimize need the simulator; leave out --device gpu");
  }
  FuzzOptions settled = fuzzing;
  if (settled.corpus.empty()) settled.corpus = std::filesystem::path(options.out) / "corpus";
  Session session(options);
  session.set_task("fuzz");
  FuzzRun run(options, settled, session);
  return session.run([&](const Target& target, Result& result) { run.examine(target, result); },
                     [&](Report& report) { run.finish(report); });
}

}  // namespace warpcheck
