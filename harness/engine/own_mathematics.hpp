// The reference and the predicates that a subject brings. They run in a worker of their own, so
// that nothing they do is held against the subject.
#pragma once

#include <mutex>

#include "engine/worker_process.hpp"
#include "model/operation.hpp"

namespace warpcheck {

/// A reference or a predicate has failed: exit status 2.
class BadReference : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// One worker runs the host code of all subjects, for all threads.
struct HostWorker {
  std::unique_ptr<WorkerProcess> process;
  /// For one call, in seconds; 0 scales it to the problem.
  double time_limit = 0;
  std::mutex mutex{};
  /// What ended it.
  std::string failure{};
};

/// Its members throw BadReference.
class OwnMathematics {
 public:
  OwnMathematics(const SubjectInfo& subject, std::shared_ptr<HostWorker> worker)
      : subject_(subject.name), tasks_(subject.host_code), worker_(std::move(worker)) {}

  /// `built_in` is the operation's own solution, if it has one.
  Expectation expect(Problem problem, const Contract& contract,
                     const reference::Solution& built_in) const;

  /// What the predicate says is wrong with the outputs, if anything.
  std::optional<std::string> judge(Problem problem, const Contract& contract,
                                   const Outputs& written) const;

 private:
  HostReply ask(HostTask task, const Problem& problem, const Contract& contract,
                const Arguments& arguments) const;
  [[noreturn]] void fail(HostTask task, const Problem& problem, const Contract& contract,
                         const std::string& cause) const;

  /// Gives the entries of the reference's outputs, and lists those in `expected` unless it has
  /// some.
  Vector evaluate(HostTask task, const Problem& problem, const Contract& contract,
                  Expectation& expected) const;
  void bound_by_perturbation(const Problem& problem, const Contract& contract,
                             Expectation& expected) const;

  std::string subject_;
  std::set<HostTask> tasks_;
  std::shared_ptr<HostWorker> worker_;
};

}  // namespace warpcheck
