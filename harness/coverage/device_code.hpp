// The kernels behind some subjects, and what a case does in them.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include <warpcheck/protocol/coverage.hpp>

#include "engine/trial.hpp"
#include "worker/messages.hpp"

namespace warpcheck {

/// The counters of all functions, numbered through.
using Counter = std::uint32_t;
/// By counter.
using Counts = std::vector<std::uint64_t>;

/// What the launches of one case did.
struct Trace {
  struct Hit {
    Counter counter;
    std::uint64_t count;
  };
  struct Shape {
    Counter kernel;
    std::uint64_t blocks;
    std::uint64_t threads;
  };

  /// A counter comes once for each launch that raised it.
  std::vector<Hit> hits;
  std::vector<Shape> shapes;
  /// Their counters are numbered through.
  std::vector<protocol::NearMiss> misses;
  std::uint64_t instructions = 0;

  void add_to(Counts& counts) const {
    for (const Hit& hit : hits) counts[hit.counter] += hit.count;
  }
};

class DeviceCode {
 public:
  struct Function : protocol::DeviceFunction {
    /// Its first counter, which counts the threads that enter it.
    Counter first = 0;

    bool ran(const Counts& counts) const { return counters > 0 && counts[first] > 0; }
  };

  /// Asks the simulator about the modules of the subjects that it can run. Throws CannotRun.
  DeviceCode(std::span<const SubjectInfo> subjects, bool with_mutants);

  /// In the same order in every run of one build.
  const std::vector<Function>& functions() const { return functions_; }
  /// Null for code that was loaded after the survey.
  const Function* find(std::uint64_t id) const;
  /// Of all kernels, whatever their order and line numbers.
  std::uint64_t fingerprint() const;
  Counts no_counts() const { return Counts(counters_); }
  Trace trace(const Trial& trial) const;

 private:
  std::vector<Function> functions_;
  std::unordered_map<std::uint64_t, std::size_t> by_id_;
  Counter counters_ = 0;
};

}  // namespace warpcheck
