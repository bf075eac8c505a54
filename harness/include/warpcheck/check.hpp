// The commands `check` and `replay` as functions, for test programs of your own.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include <warpcheck/report.hpp>

namespace warpcheck {

class Subject;

enum class Devices { sim, gpu, all };

/// What the log may hold beside plain lines.
struct LogStyle {
  bool color = false;
  /// Progress is one line that is written over, as on a terminal.
  bool live = false;
  /// Each finding is repeated as an annotation for GitHub Actions.
  bool annotations = false;
};

struct Options {
  /// Sources to compile, or modules to load. With none: the subjects linked into this program or,
  /// if it has none, the shipped kernels.
  std::vector<std::string> files;
  /// For nvcc, such as "-Iinclude".
  std::vector<std::string> compiler_flags;
  /// Globs. With none, every subject is checked.
  std::vector<std::string> subjects;
  Devices devices = Devices::all;
  std::string out = "warpcheck-out";
  /// Workers that run at once; 0 is one for each core.
  int jobs = 0;

  /// Of the random cases that follow the sweep.
  std::uint64_t seed = 1;
  int random_cases = 200;
  bool skip_sweep = false;
  /// Adds cases past 2^31 elements, on a GPU.
  bool huge = false;

  /// A Matrix Market file to check on, instead of the sweep; its right-hand side; and its block
  /// shape, such as "5x5".
  std::string matrix;
  std::string rhs;
  std::string block;

  /// Two unordered writes of one value are a finding.
  bool strict = false;
  /// Seconds that the host code of one call may take; 0 is 10 in the simulator and 60 on a GPU.
  double time_limit = 0;
  /// Warp instructions that one simulated call may take; 0 scales the budget to the case.
  std::uint64_t instruction_budget = 0;

  /// Where results are printed as they come, if anywhere.
  std::ostream* log = nullptr;
  /// Print contracts, and the results of saved cases and matrices that pass.
  bool verbose = false;

  /// The part of the cases, or of the mutants, to run.
  Shard shard;
  /// Write the line and branch coverage of device code to `coverage.info`, beside the report.
  bool coverage = false;

  /// The random cases are drawn for this many seeds, from `seed` up.
  int seeds = 1;
  LogStyle style;
  /// A subject's check ends at this many distinct failures.
  int most_failures = 5;
  /// Files of findings to suppress; and whether those inside Kokkos are suppressed too.
  std::vector<std::string> suppressions{};
  bool default_suppressions = true;
};

/// Both write the reports and any failures to `options.out`. They throw std::runtime_error on bad
/// input; what the subjects do is in the report.
Report check(const Options& options);
Report replay(const std::string& case_file, const Options& options);

/// The same for one subject of this program, whatever `options.files` and `options.subjects` say.
Report check(const Subject& subject, const Options& options);
Report replay(const Subject& subject, const std::string& case_file, const Options& options);

/// The whole command line. It is the `main` of the CMake target warpcheck::main. Any other
/// program that links the library runs it in place of its main, given `--warpcheck` first.
int command_line(int argc, char** argv);

}  // namespace warpcheck
