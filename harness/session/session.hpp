// One command's run over subjects and devices, and its report.
#pragma once

#include <functional>

#include "engine/runner.hpp"
#include "session/subjects.hpp"

namespace warpcheck {

class Session {
 public:
  /// Compiles the files and finds their subjects.
  explicit Session(const Options& options);

  std::vector<SubjectInfo>& subjects() { return subjects_; }
  /// With a ledger of its own.
  Target target(const SubjectInfo& subject, Device device) const;

  /// `examine` fills in the cases, the failures, which it logs as they come, and the reason if it
  /// cannot go on; the verdict follows from those. The report is written after each result, so that
  /// a kill loses none. `finish` may add to it before it is written for the last time.
  Report run(const std::function<void(const Target&, Result&)>& examine,
             const std::function<void(Report&)>& finish = {});
  /// The command, with its own flags. Those that all commands have are added.
  void set_task(const std::string& task);
  /// Known once `run` has begun.
  bool has_gpu() const { return !report_.gpu.empty(); }

 private:
  /// Empty if the subject can run there.
  std::string obstacle(const SubjectInfo& subject, Device device) const;
  void publish(Result result);
  /// A full disk must not end the run before it has printed what it finds.
  void write_reports_if_possible();

  const Options& options_;
  std::shared_ptr<const Suppressions> suppressions_;
  Modules modules_;
  std::vector<SubjectInfo> subjects_;
  Report report_;
  /// Why the reports could not be written the last time.
  std::string write_error_;
};

}  // namespace warpcheck
