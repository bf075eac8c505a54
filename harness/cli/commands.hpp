// The table of commands, and the flags that several of them take.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <map>
#include <memory>

#include <warpcheck/check.hpp>

namespace warpcheck {

class Commands {
 public:
  Commands();

  /// `example` is what follows "warpcheck NAME" in the help. `action` gives the exit status.
  CLI::App& add(const std::string& name, const std::string& summary, const std::string& example,
                std::function<int()> action);
  int run(int argc, char** argv);

  /// Files of subjects, the compiler's flags, and --subject.
  void add_sources(CLI::App& to);
  /// Where and how subjects or programs run, and where the report goes.
  void add_running(CLI::App& to);
  /// Both of those, --huge and --verbose.
  void add_cases(CLI::App& to);
  void add_random_cases(CLI::App& to);
  void add_coverage(CLI::App& to);
  void add_color(CLI::App& to);
  CLI::Option* add_shard(CLI::App& to);

  /// What those flags said, for an action.
  Options& options() { return options_; }
  /// The same, with the shard that the flag or the environment names.
  const Options& sharded();
  /// Sends results to the standard output or error, in the style that suits what that is.
  void log_to(int descriptor);

 private:
  std::vector<std::string> names() const;

  CLI::App app_{"Conformance and regression tests for GPU sparse linear algebra.", "warpcheck"};
  std::map<const CLI::App*, std::function<int()>> actions_;
  Options options_;
  std::map<std::string, std::vector<std::string>> compiler_flags_;
  std::string shard_;
  std::string color_ = "auto";
};

/// `check`, `replay`, `run`, `list`, and those that serve the CMake functions.
void add_checking_commands(Commands& commands);
/// `fuzz`, `mutate` and `merge`.
void add_fuzzing_commands(Commands& commands);
/// `keep` and `export`.
void add_case_commands(Commands& commands);
/// `new`, `explain` and `doctor`.
void add_setup_commands(Commands& commands);

}  // namespace warpcheck
