#include "engine/known_failures.hpp"

#include <algorithm>
#include <cmath>

namespace warpcheck {
namespace {

/// The line of a finding about the output is where it is stored, which says little of the fault.
bool has_line(const Finding& finding) {
  return !finding.file.empty() && !is_about_output(finding.kind) &&
         finding.kind != Kind::input_modified;
}

/// Only the diagnosis tells these two apart.
Kind kind_as_seen(const Finding& finding) {
  return finding.kind == Kind::misrouted ? Kind::wrong_value : finding.kind;
}

std::vector<Finding> with_overflow_as_wrong_value(std::vector<Finding> findings) {
  for (Finding& finding : findings) {
    if (finding.kind == Kind::non_finite) finding.kind = Kind::wrong_value;
  }
  return findings;
}

/// Values have grown towards the end of their range, so any that are not finite have passed it.
bool has_blown_up(const Trial& trial) {
  const auto is_vast = [](double value) {
    return std::isfinite(value) && std::abs(value) > 0x1p100;
  };
  return trial.output && std::ranges::any_of(*trial.output, is_vast);
}

}  // namespace

bool are_alike(const Finding& a, const Finding& b) {
  if (a.explained_by != b.explained_by) return false;
  if (!a.explained_by.empty()) return true;
  return kind_as_seen(a) == kind_as_seen(b) &&
         (!has_line(a) || !has_line(b) || (a.file == b.file && a.line == b.line));
}

std::vector<Finding> causes_among(std::vector<Finding> findings) {
  const auto is_effect = [](const Finding& finding) {
    return is_about_output(finding.kind) || finding.kind == Kind::crash;
  };
  if (!std::ranges::all_of(findings, is_effect)) std::erase_if(findings, is_effect);
  return findings;
}

bool KnownFailures::is_new(const Case& calls, const Trial& trial) {
  if (known_.empty()) return true;
  const Traits traits = traits_of(calls);
  const bool extreme = !allowances_.contains(magnitudes_call) && has_extreme_magnitudes(calls);
  if (!extreme && !has_new_cause(trial.findings, traits)) return false;

  Trial rest = trial;
  for (const std::string& call : allowances_) allow_for(call, target_.contract(), calls, rest);
  // With such magnitudes, a known wrong value may well overflow.
  const std::vector<Finding> seen =
      extreme ? with_overflow_as_wrong_value(rest.findings) : rest.findings;
  if (has_new_cause(rest.findings, traits) && has_new_cause(seen, traits)) return true;
  // It looks like a known fault, but a floor on pivots would be another.
  if (!extreme) return false;
  possible_.name_for(calls, rest);
  return std::ranges::count(causes_among(rest.findings), magnitudes_call, &Finding::explained_by) >
         0;
}

bool KnownFailures::add(const Counterexample& found, const Case& seen) {
  Traits needs = traits_of(found.calls);
  // One that did not repeat has not been shrunk, so what it needs is not known.
  const std::optional<Traits> traits = found.intermittent ? std::nullopt : std::optional(needs);
  const std::vector<Finding>& findings = found.trial.findings;
  const bool is_new =
      has_new_cause(findings, traits) &&
      (!has_blown_up(found.trial) || has_new_cause(with_overflow_as_wrong_value(findings), traits));
  // Earlier calls that it needs may have been those of other cases, as they may be again.
  const Traits had = traits_of(seen);
  std::erase_if(needs, [&](const auto& need) { return found.intermittent || !had.contains(need); });
  for (const Finding& finding : found.trial.findings) {
    known_.push_back({finding, needs});
    if (!finding.explained_by.empty()) allowances_.insert(finding.explained_by);
  }
  return is_new;
}

KnownFailures::Traits KnownFailures::traits_of(const Case& calls) const {
  const Call& call = calls.back();
  const Problem& problem = call.problem;
  Traits traits(problem.flags.begin(), problem.flags.end());
  const auto add = [&](const std::string& trait, bool has_it) {
    if (has_it) traits.insert(trait);
  };
  for (const auto& [stride, padding] : problem.padding) add(stride, padding > 0);
  for (const auto& [scalar, value] : problem.scalars)
    add(scalar, value != usual_value(target_.operation[scalar], {}));
  add("filler", problem.huge());
  add("earlier calls", calls.size() > 1);
  add("offsets", !call.offsets.empty());
  add("busy stream", call.busy_stream);
  add("null when empty", call.null_when_empty);
  add("large card", call.multiprocessors != small_card);
  add("liberties", call.schedule.takes_liberties());
  if (call.invalid_argument) add("invalid " + call.invalid_argument->argument, true);
  for (const auto& [array, kind] : call.memory)
    add("other memory", kind != target_.contract().usual_memory(array));
  return traits;
}

bool KnownFailures::has_new_cause(const std::vector<Finding>& findings,
                                  const std::optional<Traits>& traits) const {
  return std::ranges::any_of(causes_among(findings), [&](const Finding& cause) {
    return std::ranges::none_of(known_, [&](const Known& known) {
      return are_alike(known.finding, cause) &&
             (has_line(cause) || !cause.explained_by.empty() || !traits ||
              std::ranges::includes(*traits, known.needs));
    });
  });
}

}  // namespace warpcheck
