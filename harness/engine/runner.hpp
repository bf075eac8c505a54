// Runs cases on one subject and device, in workers that it replaces as needed.
#pragma once

#include <map>
#include <span>

#include <warpcheck/check.hpp>

#include "engine/instruments.hpp"
#include "engine/prepare.hpp"
#include "engine/trial.hpp"
#include "engine/worker_process.hpp"
#include "model/case.hpp"
#include "model/operation.hpp"
#include "process/ledger.hpp"

namespace warpcheck {

/// A subject on a device.
struct Target {
  const SubjectInfo& subject;
  const Operation& operation;
  Device device;
  const Options& options;
  std::shared_ptr<Ledger> ledger{};
  const Instruments* instruments = nullptr;
  /// The card's name, for the log.
  std::string gpu{};

  const Contract& contract() const { return subject.contract; }
};

class Runner {
 public:
  explicit Runner(const Target& target) : target_(target) {}

  /// The case must be fitted to the contract. If it passes, and has launched a kernel whose code
  /// for the newest target is different, it runs again with that.
  Trial run(const Case& calls);
  /// In workers that have run nothing else.
  Trial run_fresh(const Case& calls);

 private:
  /// Programs remember what they were told of the card, so a worker has one for life.
  struct Card {
    int64_t multiprocessors = 0;
    /// 0 for the oldest that there is code for.
    unsigned target = 0;

    auto operator<=>(const Card&) const = default;
  };

  /// Says in `newer_target` which other target the case should run with, if any.
  Trial run_on(const Card& card, const Case& calls, std::vector<PreparedCall> prepared);
  void run_newer_code(Card card, const Case& calls, std::vector<PreparedCall> prepared,
                      Trial& trial);
  WorkerProcess& worker_for(const Card& card);
  /// One exchange with the worker: a call, and those that follow it with no wait.
  Trial make_calls(WorkerProcess& worker, std::span<const Call> calls,
                   std::span<PreparedCall> prepared) const;
  void set_limits(const Problem& problem, Request& request) const;

  const Target& target_;
  std::map<Card, WorkerProcess> workers_;
  bool simulates_newer_code_ = true;
};

}  // namespace warpcheck
