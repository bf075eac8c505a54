// Runs cases on one subject and device, in a worker that it replaces as needed.
#pragma once

#include <memory>

#include <warpcheck/check.hpp>

#include "engine/instruments.hpp"
#include "engine/trial.hpp"
#include "engine/worker_process.hpp"
#include "model/case.hpp"
#include "model/operation.hpp"

namespace warpcheck {

/// A subject on a device.
struct Target {
  const SubjectInfo& subject;
  const Operation& operation;
  Device device;
  const Options& options;
  const Instruments* instruments = nullptr;

  const Contract& contract() const { return subject.contract; }
};

class Runner {
 public:
  explicit Runner(const Target& target) : target_(target) {}

  /// The case must be fitted to the contract.
  Trial run(const Case& calls);
  /// In a worker that has run nothing else.
  Trial run_fresh(const Case& calls);

 private:
  void start_worker();
  void set_limits(const Problem& problem, Request& request) const;

  const Target& target_;
  std::unique_ptr<WorkerProcess> worker_;
};

}  // namespace warpcheck
