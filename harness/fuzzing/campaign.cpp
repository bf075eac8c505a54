#include "fuzzing/campaign.hpp"

#include <fmt/core.h>

#include <cstring>

#include "coverage/source_coverage.hpp"
#include "engine/parallel.hpp"
#include "formats/input_error.hpp"
#include "model/text.hpp"
#include "process/log.hpp"
#include "session/failure_reporter.hpp"

namespace warpcheck {
namespace {

constexpr std::size_t longest_history = 16;
constexpr std::size_t most_warnings = 5;
constexpr std::chrono::milliseconds tick{500};

double seconds_in(Campaign::Clock::duration duration) {
  return std::chrono::duration<double>(duration).count();
}

}  // namespace

Campaign::Campaign(const Target& target, const FuzzOptions& fuzzing, const DeviceCode* code,
                   bool name_subject, Result& result)
    : plain_(target),
      fuzzing_(fuzzing),
      code_(code),
      name_subject_(name_subject),
      probes_{{{protocol::variable::probes, fuzzing.unguided ? "counts" : "comparisons"}}},
      target_{target.subject, target.operation, target.device,
              target.options, target.ledger,    code != nullptr ? &probes_ : nullptr},
      variation_(target),
      corpus_(fuzzing.corpus, target),
      result_(result),
      pool_(code != nullptr ? std::optional<Pool>(*code) : std::nullopt),
      failures_(code, pool_ ? &*pool_ : nullptr),
      counts_(code != nullptr ? code->no_counts() : Counts()) {}

Campaign::WorkerState Campaign::make_worker() {
  const std::scoped_lock lock(mutex_);
  const Options& options = target_.options;
  const std::uint64_t stream = ++workers_made_ * options.shard.count + options.shard.index;
  return {Runner(target_), Random(Random(options.seed).bits() ^ Random(~stream).bits())};
}

void Campaign::replay_corpus() {
  const std::vector<std::filesystem::path> files = corpus_.files();
  std::vector<std::vector<Outcome>> outcomes(files.size());
  const auto replay = [&](WorkerState& worker, std::size_t i) {
    std::vector<Input> inputs;
    try {
      inputs = corpus_.read(files[i]);
    } catch (const InputError& error) {
      const std::scoped_lock lock(mutex_);
      warn(std::string("a file of the corpus was left out: ") + error.what());
    }
    for (Input& input : inputs) outcomes[i].push_back(run(worker, {std::move(input)}));
    return !is_over();
  };
  for_each_in_parallel(target_, files.size(), [this] { return make_worker(); }, replay);
  if (!pool_) return;

  for (const Pool::Entry& entry : pool_->entries()) saved_[entry.serial] = std::nullopt;
  if (!fuzzing_.minimize) return;
  const auto is_spare = [&](const Outcome& outcome) {
    return outcome.passed && !(outcome.serial && saved_.contains(*outcome.serial));
  };
  int64_t removed = 0;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (outcomes[i].empty() || !std::ranges::all_of(outcomes[i], is_spare)) continue;
    removed += corpus_.discard(files[i]) ? 1 : 0;
  }
  result_.notes.push_back(
      fmt::format("removed {} of the corpus's {}", removed, counted(std::ssize(files), "file")));
}

void Campaign::search_until(Clock::time_point deadline) {
  if (is_over() || Clock::now() >= deadline) return;
  searching_ = true;
  sweep_ = plan_check(plain_);
  const auto step = [&](WorkerState& worker, std::size_t /*index*/) {
    std::optional<Candidate> candidate;
    while (!candidate && Clock::now() < deadline) candidate = next_case(worker.random);
    if (candidate) run(worker, std::move(*candidate));
    return !is_over() && Clock::now() < deadline;
  };
  const std::size_t most = fuzzing_.most_cases > 0 ? fuzzing_.most_cases : INT64_MAX;
  auto threads = std::async(std::launch::async, [&] {
    for_each_in_parallel(target_, most, [this] { return make_worker(); }, step);
  });
  try {
    Progress progress(target_.options, result_.subject);
    while (threads.wait_for(tick) != std::future_status::ready) {
      save_corpus();
      progress.show(state(deadline));
    }
    save_corpus();
  } catch (const InputError& error) {
    const std::scoped_lock lock(mutex_);
    result_.blocked = true;
    result_.reason = error.what();
  }
  threads.get();
  if (failures_.repeats() > 0) {
    result_.notes.push_back(counted(failures_.repeats(), "more case") + " failed in the same way");
  }
}

std::optional<Campaign::Candidate> Campaign::next_case(Random& random) {
  const PlannedCase* planned = nullptr;
  std::optional<Pool::Choice> choice;
  {
    const std::scoped_lock lock(mutex_);
    while (swept_ < sweep_.size() && !target_.options.shard.holds(swept_)) ++swept_;
    if (swept_ < sweep_.size() && random.one_in(4)) {
      planned = &sweep_[swept_++];
    } else if (pool_ && !fuzzing_.unguided && !random.one_in(6)) {
      choice = pool_->choose(random);
    } else if (!replayed_.empty() && random.one_in(2)) {
      choice = {0, random.pick(replayed_)};
    }
  }
  if (planned != nullptr) {
    Input input{planned->make(), planned->recipe};
    if (input.calls.back().invalid_argument) input.recipe.reset();
    return Candidate{std::move(input)};
  }
  std::optional<Input> input = !choice ? variation_.draw(random)
                               : choice->miss
                                   ? variation_.steer(*choice->parent, *choice->miss, random)
                                   : variation_.vary(*choice->parent, random);
  if (!input) return std::nullopt;
  return Candidate{std::move(*input), choice ? std::optional(choice->serial) : std::nullopt};
}

Campaign::Outcome Campaign::run(WorkerState& worker, Candidate candidate) {
  const Case calls = candidate.input.calls;
  Trial trial = worker.runner.run(calls);
  const bool repeats = fuzzing_.repeat || target_.device == Device::gpu;
  if (repeats && trial.state == Trial::State::passed) compare_with_repeat(worker, calls, trial);
  const Trace trace = code_ != nullptr ? code_->trace(trial) : Trace();
  Outcome outcome{trial.state == Trial::State::passed};
  bool is_new_failure = false;
  {
    const std::scoped_lock lock(mutex_);
    result_.cases += trial.ran() ? 1 : 0;
    result_.unjudged += trial.unjudged();
    trace.add_to(counts_);
    for (const Warning& warning : trial.warnings) warn(warning.message);
    if (trial.state == Trial::State::blocked) {
      result_.blocked = true;
      result_.reason = trial.reason;
    }
    if (outcome.passed && pool_) {
      outcome.serial = pool_->offer(std::move(candidate.input), trace, candidate.parent);
    } else if (outcome.passed && !searching_) {
      replayed_.push_back(std::make_shared<const Input>(std::move(candidate.input)));
    }
    is_new_failure =
        trial.failed() && failures_.count() < fuzzing_.most_failures && failures_.add(trial, trace);
    hung_ = hung_ || trial.kinds().contains(Kind::hang);
  }
  const bool new_worker = trial.cost_a_worker;
  if (is_new_failure) report(worker, calls, std::move(trial));
  if (outcome.passed) worker.history.push_back(calls);
  if (worker.history.size() > longest_history) worker.history.pop_front();
  if (new_worker) worker.history.clear();
  return outcome;
}

/// Both outputs may be right, since atomic sums round by the order in which they arrive.
void Campaign::compare_with_repeat(WorkerState& worker, const Case& calls, Trial& trial) {
  Trial again = worker.runner.run(calls);
  if (again.state != Trial::State::passed) {
    worker.history.push_back(calls);
    trial = std::move(again);
  } else if (trial.output && again.output && !trial.output->empty() &&
             std::memcmp(trial.output->data(), again.output->data(),
                         trial.output->size() * sizeof(double)) != 0) {
    trial.warnings.push_back(
        {"repeat", "two runs of one case gave different bits, both within bounds"});
  }
}

void Campaign::report(const WorkerState& worker, const Case& calls, Trial trial) {
  Plan plan;
  FoundFailure seen{worker.history.size(), {}, std::move(trial)};
  for (const Case& earlier : worker.history) {
    seen.history.push_back(plan.size());
    plan.push_back({[&earlier] { return earlier; }});
  }
  plan.push_back({[&calls] { return calls; }});
  Result found;
  FailureReporter(plain_, name_subject_, found).report(plan, seen);

  const std::scoped_lock lock(mutex_);
  std::ranges::move(found.notes, std::back_inserter(result_.notes));
  for (Failure& failure : found.failures) {
    const bool saved = !failure.case_file.empty();
    if (saved && std::ranges::count(result_.failures, failure.case_file, &Failure::case_file) > 0)
      continue;
    result_.failures.push_back(std::move(failure));
    try {
      if (saved && searching_ && !fuzzing_.unguided) corpus_.keep(result_.failures.back());
    } catch (const InputError& error) {
      warn(std::string("the failure is not in the corpus: ") + error.what());
    }
  }
}

void Campaign::warn(const std::string& warning) {
  std::vector<std::string>& warnings = result_.warnings;
  if (warnings.size() < most_warnings && std::ranges::count(warnings, warning) == 0) {
    warnings.push_back(warning);
  }
}

/// Each further hang would take its whole limit.
bool Campaign::is_over() const {
  const std::scoped_lock lock(mutex_);
  return result_.blocked || hung_ || failures_.count() >= fuzzing_.most_failures;
}

/// New files are written before those that they displace are removed, so a kill loses no coverage.
void Campaign::save_corpus() {
  if (!pool_ || fuzzing_.unguided) return;
  std::map<std::uint64_t, std::shared_ptr<const Input>> kept;
  {
    const std::scoped_lock lock(mutex_);
    for (const Pool::Entry& entry : pool_->entries()) kept.emplace(entry.serial, entry.input);
  }
  for (const auto& [serial, input] : kept) {
    if (saved_.contains(serial)) continue;
    saved_[serial] = corpus_.save({variation_.calls_of(*input), input->recipe});
  }
  std::erase_if(saved_, [&](const auto& saved) {
    if (kept.contains(saved.first)) return false;
    if (saved.second) corpus_.discard(*saved.second);
    return true;
  });
}

std::string Campaign::describe() const {
  std::unique_lock lock(mutex_);
  const double rate = static_cast<double>(result_.cases) / seconds_in(Clock::now() - start_);
  std::string text = fmt::format("{:.0f} cases a second", rate);
  if (!pool_) return text;
  const Counts counts = counts_;
  const int64_t kept = std::ssize(pool_->entries());
  lock.unlock();

  SourceCoverage coverage;
  for (const DeviceCode::Function& function : code_->functions()) {
    if (function.ran(counts)) coverage.add(function, counts);
  }
  const CoverageSummary sum = coverage.summary();
  text += fmt::format(", {}/{} lines, {}/{} branches", sum.lines_covered, sum.lines,
                      sum.branches_covered, sum.branches);
  return fuzzing_.unguided ? text : fmt::format("{}, {} kept", text, kept);
}

std::string Campaign::state(Clock::time_point deadline) const {
  const std::string reached = describe();
  const std::scoped_lock lock(mutex_);
  return fmt::format("{:.0f} s left, {}, {}", std::max(0.0, seconds_in(deadline - Clock::now())),
                     counted(failures_.count(), "finding"), reached);
}

}  // namespace warpcheck
