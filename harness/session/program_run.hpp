// One run of a program, and of all that it starts, under the simulator's checks.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "process/ledger.hpp"
#include "process/simulator_link.hpp"

namespace warpcheck {

/// With the settings of the simulator that the options give.
Command simulated_command(const std::vector<std::string>& words, const Options& options,
                          std::uint64_t memory_limit);

class ProgramRun {
 public:
  /// With `quiet`, warnings are left to the reports.
  ProgramRun(const std::string& name, Device device, const Options& options,
             std::shared_ptr<const Suppressions> suppressions, bool quiet = false)
      : options_(options),
        quiet_(quiet),
        ledger_(std::move(suppressions)),
        result_{name, "run", device} {}

  /// Prints each finding as it comes, and then calls `after_finding`. A process that has used CUDA
  /// is waited for, even if it outlives the program.
  WaitStatus run(Command command, std::function<void()> after_finding = {});

  const Result& result() const { return result_; }
  /// It has called CUDA, or could not because of how it was built.
  bool concerns_cuda() const { return result_.cases > 0 || lacks_something_; }
  std::string closing_line(const std::string& gpu) const;

 private:
  WaitStatus watch(const Command& command);
  void read_records();
  void take(protocol::Finding found, bool is_warning);
  void conclude(const WaitStatus& ending);
  void block(const std::string& reason);
  void tell(std::string_view word, const std::string& message) const;

  const Options& options_;
  bool quiet_;
  Ledger ledger_;
  SimulatorLink simulator_;
  Result result_;
  std::function<void()> after_finding_;
  std::int32_t child_ = 0;
  std::set<std::int32_t> users_of_cuda_;
  bool lacks_something_ = false;
  /// For the source lines of each finding, its place among the failures; a warning has none.
  std::map<std::string, std::optional<std::size_t>> folded_;
};

}  // namespace warpcheck
