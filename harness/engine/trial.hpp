#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include <warpcheck/protocol/channel.hpp>

#include "model/operation.hpp"

namespace warpcheck {

inline bool is_about_output(Kind kind) {
  return kind == Kind::wrong_value || kind == Kind::misrouted || kind == Kind::non_finite ||
         kind == Kind::unwritten_output;
}

struct Warning {
  /// The same for two that differ only in the data, or in the threads.
  std::string topic;
  std::string message;
};

/// What came of running one case. Its details are those of the call that failed, or the last.
struct Trial {
  enum class State { passed, failed, unjudged, outside_contract, blocked };

  State state = State::passed;
  /// For the last three states.
  std::string reason;
  /// A case stops at its first failing call.
  std::size_t calls_made = 0;
  /// Unless others follow that one with no wait: then they are made too, and this counts them.
  std::size_t calls_after = 0;
  /// Of all its calls.
  int64_t unjudged_systems = 0;
  std::vector<Finding> findings;
  std::vector<Warning> warnings;

  Expectation expectation;
  std::optional<std::string> refusal;
  /// The entries of all outputs, as the expectation lists them.
  std::optional<Vector> output;
  std::vector<bool> unwritten;
  /// The sparse results as the subject stored them.
  std::vector<std::string> patterns;
  /// They are wrong in a way that no bound is about: in a pattern, or by a predicate.
  bool beyond_bounds = false;
  /// Of the worst entry of a wrong value.
  long double error_over_bound = 0;
  std::string printed;
  /// Unless 0, the code for the oldest target passed, and this is about the code for that one.
  unsigned newer_target = 0;
  /// The worker could not be used again.
  bool cost_a_worker = false;
  /// Of all its calls, if the kernels have probes.
  std::vector<protocol::LaunchTrace> launches;
  /// If an entry is watched.
  std::vector<protocol::Store> stores;

  /// The positions in `output` of the entries that a finding is about, the worst first.
  std::vector<std::size_t> wrong_entries() const;

  bool failed() const { return state == State::failed; }
  bool ran() const { return state == State::passed || failed(); }

  Unjudged unjudged() const {
    return state == State::unjudged ? Unjudged{1, 0} : Unjudged{0, unjudged_systems};
  }
  /// The call of the case that the details are about.
  std::size_t call() const { return calls_made - calls_after - 1; }

  std::set<Kind> kinds() const {
    std::set<Kind> shown;
    for (const Finding& finding : findings) shown.insert(finding.kind);
    return shown;
  }
};

}  // namespace warpcheck
