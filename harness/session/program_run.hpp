// One run of a program, and of all that it starts, under the simulator's checks.
#pragma once

#include <map>

#include "process/ledger.hpp"
#include "process/simulator_link.hpp"

namespace warpcheck {

/// With the settings of the simulator that the options give.
Command simulated_command(const std::vector<std::string>& words, const Options& options,
                          std::uint64_t memory_limit);

class ProgramRun {
 public:
  /// With `quiet`, warnings are left to the reports.
  ProgramRun(const std::string& name, Device device, const Options& options, bool quiet = false)
      : options_(options), quiet_(quiet), ledger_(options), result_{name, "run", device} {}

  /// Prints each finding as it comes.
  WaitStatus run(Command command);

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
  std::int32_t child_ = 0;
  bool lacks_something_ = false;
  /// For the source lines of each finding, its place among the failures; a warning has none.
  std::map<std::string, std::optional<std::size_t>> folded_;
};

}  // namespace warpcheck
