#include "engine/diagnose.hpp"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>

#include "engine/allowances.hpp"
#include "operands/placement.hpp"

namespace warpcheck {
namespace {

void probe_wrong_value(const Target& target, Counterexample& counterexample) {
  Trial& trial = counterexample.trial;
  const auto wrong = std::ranges::find(trial.findings, Kind::wrong_value, &Finding::kind);
  // A probe of a subject that is erratic, or keeps state, would say nothing of this call.
  if (wrong == trial.findings.end() || !trial.output) return;
  if (counterexample.intermittent || counterexample.calls.size() > 1) return;
  if (!target.operation.diagnose || target.contract().own_mathematics) return;

  Runner runner(target);
  const Probe probe = [&](const Problem& problem) {
    Case calls = counterexample.calls;
    calls.back().problem = problem;
    return runner.run(calls).output;
  };
  const Problem& problem = counterexample.calls.back().problem;
  if (auto cause =
          target.operation.diagnose(problem, trial.expectation.solution, *trial.output, probe)) {
    wrong->kind = cause->kind;
    wrong->message = cause->message;
  }
}

/// Whether a finding of that kind about the output speaks of that wrong entry.
bool is_about_entry(Kind kind, const Trial& trial, std::size_t entry) {
  if (trial.unwritten[entry]) return kind == Kind::unwritten_output;
  if (!std::isfinite((*trial.output)[entry])) return kind == Kind::non_finite;
  return kind == Kind::wrong_value || kind == Kind::misrouted;
}

/// Relative, if the file is below the working folder.
std::string short_path(const std::filesystem::path& file) {
  std::error_code unknown;
  const std::filesystem::path relative =
      file.lexically_relative(std::filesystem::current_path(unknown));
  return relative.empty() || *relative.begin() == ".." ? file : relative;
}

/// The stores of the last call, with one entry of its output watched.
std::vector<protocol::Store> stores_of(const Target& target, const Case& calls, const Array& output,
                                       int64_t entry) {
  const int64_t stored = output.stored_index(entry);
  const Instruments watch{
      {{protocol::variable::watched_array, output.name},
       {protocol::variable::watched_offset, std::to_string(stored * size_of(output.type))}}};
  Target watched = target;
  watched.instruments = &watch;
  Trial trial = Runner(watched).run(calls);
  if (trial.calls_made != calls.size()) return {};
  std::erase_if(trial.stores,
                [](const protocol::Store& store) { return store.source.file.empty(); });
  return std::move(trial.stores);
}

void find_source_lines(const Target& target, Counterexample& counterexample) {
  Trial& trial = counterexample.trial;
  const auto lacks_line = [](const Finding& finding) {
    return finding.file.empty() &&
           (is_about_output(finding.kind) || finding.kind == Kind::input_modified);
  };
  if (target.device != Device::sim || std::ranges::none_of(trial.findings, lacks_line)) return;

  const Arguments arguments = arguments_of(counterexample.calls.back().problem, target.contract());
  const std::vector<std::size_t> wrong = trial.wrong_entries();
  const std::size_t entry = wrong.empty() ? 0 : wrong[0];
  // A sparse result is not stored as its entries are numbered.
  const Output* const output = wrong.empty() ? nullptr : &trial.expectation.output_of(entry);
  const bool watches = output != nullptr && !output->is_sparse();
  const std::vector<protocol::Store> stores =
      watches ? stores_of(target, counterexample.calls, arguments.at(output->array()),
                          static_cast<int64_t>(entry - output->first))
              : stores_of(target, counterexample.calls, arguments.arrays.back(), 0);

  // Of the lines that qualify, the one that was reached last.
  const auto place = [&](Finding& finding, auto what, auto qualifies) {
    const auto store = std::find_if(stores.rbegin(), stores.rend(), qualifies);
    if (store == stores.rend() || !finding.file.empty()) return;
    finding.file = store->source.file;
    finding.line = static_cast<int>(store->source.line);
    finding.message += fmt::format("\n{} is written at {}:{}", what(*store),
                                   short_path(finding.file), finding.line);
  };
  const auto its_array = [](const protocol::Store& store) { return store.array; };
  for (Finding& finding : trial.findings) {
    if (finding.kind == Kind::input_modified) {
      place(finding, its_array, [&](const auto& store) { return store.array == finding.array; });
    }
    if (!is_about_output(finding.kind)) continue;
    const bool watched =
        watches && finding.array == output->array() && is_about_entry(finding.kind, trial, entry);
    place(
        finding, [&](const auto&) { return trial.expectation.name_of(entry); },
        [&](const auto& store) { return watched && store.watched; });
    place(
        finding, [&](const auto&) { return (watched ? "the rest of " : "") + finding.array; },
        [&](const auto& store) { return !store.array.empty() && store.array == finding.array; });
    place(
        finding, [](const auto&) { return "the subject's own memory"; },
        [](const auto& store) { return store.array.empty(); });
  }
}

}  // namespace

void diagnose(const Target& target, Counterexample& counterexample) {
  probe_wrong_value(target, counterexample);
  find_source_lines(target, counterexample);
  if (counterexample.intermittent) return;
  Allowances(target).name_for(counterexample.calls, counterexample.trial);
}

}  // namespace warpcheck
