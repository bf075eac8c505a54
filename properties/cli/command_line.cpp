#include <unistd.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include <warpcheck/check.hpp>
#include <warpcheck/fuzz.hpp>

#include "cli/ctest.hpp"
#include "cli/export.hpp"
#include "cli/keep.hpp"
#include "formats/input_error.hpp"
#include "process/interrupt.hpp"
#include "report/terminal.hpp"
#include "session/run_program.hpp"
#include "session/subjects.hpp"
#include "shards/shard.hpp"

namespace warpcheck {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.require_subcommand(1);
    app_.set_version_flag("--version", "warpcheck " WARPCHECK_VERSION);
    app_.footer("Exit status: 0 passed, 1 a finding, 2 bad usage or input, 3 could not run.");
    add_check();
    add_replay();
    add_fuzz();
    add_mutate();
    add_merge();
    add_run();
    add_list();
    add_keep();
    add_export();
    add_ctest();
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? exit_status::passed : exit_status::bad_input;
    }
    for (const auto& [prefix, values] : compiler_flags_) {
      for (const std::string& value : values) options_.compiler_flags.push_back(prefix + value);
    }
    return actions_.at(app_.get_subcommands().front())();
  }

 private:
  CLI::App& command(const std::string& name, const std::string& summary, const std::string& example,
                    std::function<int()> action) {
    CLI::App& added = *app_.add_subcommand(name, summary);
    added.footer("Example:\n  warpcheck " + name + " " + example);
    actions_[&added] = std::move(action);
    return added;
  }

  static CLI::Option* repeatable(CLI::App& to, const std::string& name,
                                 std::vector<std::string>& values, const std::string& help) {
    return to.add_option(name, values, help)->allow_extra_args(false);
  }

  void add_sources(CLI::App& to) {
    to.add_option("files", options_.files, "Sources of subjects; with none, the shipped kernels");
    repeatable(to, "-I", compiler_flags_["-I"], "A folder of headers");
    repeatable(to, "-D", compiler_flags_["-D"], "A macro: NAME or NAME=VALUE");
    repeatable(to, "-L", compiler_flags_["-L"], "A folder of libraries");
    repeatable(to, "-l", compiler_flags_["-l"], "A library");
    repeatable(to, "--nvcc", compiler_flags_[""], "Any other flag, as in --nvcc=-arch=compute_80");
    repeatable(to, "--subject", options_.subjects, "Only the subjects that match")
        ->type_name("GLOB");
  }

  void add_running(CLI::App& to) {
    const auto choose_devices = [this](const std::string& word) {
      devices_given_ = true;
      options_.devices = word == "sim" ? Devices::sim : word == "gpu" ? Devices::gpu : Devices::all;
    };
    to.add_option_function<std::string>("--device", choose_devices,
                                        "all: the simulator, and a GPU if there is one")
        ->check(CLI::IsMember({"sim", "gpu", "all"}));
    to.add_option("--out", options_.out, "Folder of the report and the failures")
        ->capture_default_str();
    to.add_option("--seed", options_.seed, "Of the random cases; for run, of the schedule")
        ->check(CLI::NonNegativeNumber);
    to.add_option("--jobs", options_.jobs, "Workers at once; by default one for each core")
        ->check(CLI::Range(1, 1024));
    to.add_flag("--strict", options_.strict, "Two unordered writes of one value are a finding");
    to.add_option("--time-limit", options_.time_limit, "Seconds before host code counts as a hang")
        ->check(CLI::Range(0.01, 1e6));
    to.add_option("--instruction-budget", options_.instruction_budget,
                  "Warp instructions before a simulated kernel does")
        ->check(CLI::PositiveNumber);
  }

  void add_cases(CLI::App& to) {
    add_sources(to);
    add_running(to);
    to.add_flag("--huge", options_.huge, "Also run cases past 2^31 elements, on a GPU");
    to.add_flag("-v,--verbose", options_.verbose,
                "Show the results of saved cases and matrices that pass");
  }

  CLI::Option* add_shard(CLI::App& to) {
    return to
        .add_option("--shard", shard_,
                    "Run one part; by default as Slurm or GoogleTest variables say")
        ->type_name("K/N");
  }

  const Options& sharded() {
    options_.shard = find_shard(shard_);
    return options_;
  }

  void add_coverage(CLI::App& to) {
    to.add_flag("--coverage", options_.coverage,
                "Write kernel coverage to OUT/coverage.info (lcov)");
  }

  void add_check() {
    CLI::App& app = command(
        "check", "Check subjects against their contracts", "my_kernel.cu -Iinclude",
        [this] { return check(options_.matrix.empty() ? sharded() : options_).exit_status(); });
    add_cases(app);
    add_coverage(app);
    app.add_option("--random-cases", options_.random_cases, "How many follow the sweep")
        ->check(CLI::Range(0, 1'000'000))
        ->capture_default_str();
    app.add_flag("--skip-sweep", options_.skip_sweep, "Run the random cases alone");
    auto* matrix =
        app.add_option("--matrix", options_.matrix, "Check on this Matrix Market file instead");
    matrix->excludes(add_shard(app));
    app.add_option("--rhs", options_.rhs, "Its right-hand side")->needs(matrix);
    app.add_option("--block", options_.block, "Its block shape, such as 5x5")->needs(matrix);
  }

  void add_replay() {
    CLI::App& app = command("replay", "Run the cases of a saved file",
                            "warpcheck-out/failures/my_matvec-1.json my_kernel.cu",
                            [this] { return replay(case_file_, options_).exit_status(); });
    app.add_option("case", case_file_, "A case file")->required();
    add_cases(app);
  }

  void add_fuzz() {
    CLI::App& app = command("fuzz", "Search on, guided by kernel coverage",
                            "my_kernel.cu --time 60 --corpus corpus", [this] {
                              if (::isatty(STDERR_FILENO) == 1) fuzzing_.progress = &std::cerr;
                              fuzzing_.seconds = seconds_.value_or(fuzzing_.minimize ? 0 : 60);
                              return fuzz(sharded(), fuzzing_).exit_status();
                            });
    add_sources(app);
    add_running(app);
    add_coverage(app);
    add_shard(app);
    app.add_option("--time", seconds_, "Seconds for all subjects, by default 60; 0 only replays")
        ->check(CLI::Range(0.0, 1e8));
    app.add_option("--corpus", fuzzing_.corpus, "Folder of the cases kept; by default OUT/corpus");
    app.add_flag("--changed", fuzzing_.changed_only,
                 "Spend the time on subjects whose kernels differ");
    auto* minimize =
        app.add_flag("--minimize", fuzzing_.minimize, "Remove corpus files that add nothing");
    app.add_option("--max-cases", fuzzing_.most_cases, "Stop a subject after this many new cases")
        ->check(CLI::PositiveNumber);
    app.add_option("--max-failures", fuzzing_.most_failures, "Or after this many distinct failures")
        ->check(CLI::Range(1, 1000))
        ->capture_default_str();
    app.add_flag("--unguided", fuzzing_.unguided, "Draw cases at random, as on a GPU")
        ->excludes(minimize);
    app.add_flag("--repeat", fuzzing_.repeat, "Run each case twice and compare, as on a GPU");
  }

  void add_mutate() {
    CLI::App& app =
        command("mutate", "Measure which small changes to a kernel the checks notice",
                "my_kernel.cu", [this] { return scored(mutate(sharded(), mutation_)); });
    add_sources(app);
    add_running(app);
    add_shard(app);
    add_least_score(app);
    app.add_option("--sample", mutation_.sample, "Draw this many mutants by --seed, not all")
        ->check(CLI::PositiveNumber);
    app.add_flag("--thorough", mutation_.thorough, "Run every case that reaches a mutant");
    app.add_flag("--conventional", mutation_.conventional,
                 "Score a test of five sizes and one tolerance instead");
  }

  void add_merge() {
    CLI::App& app = command("merge", "Join the reports and corpora of shards", "shard-* --out all",
                            [this] { return scored(merge(words_, options_, fuzzing_.corpus)); });
    app.add_option("folders", words_, "The --out of each shard")->required();
    app.add_option("--out", options_.out, "The folder to write to")->capture_default_str();
    app.add_option("--corpus", fuzzing_.corpus, "The corpus to add to; by default OUT/corpus");
    add_least_score(app);
  }

  void add_least_score(CLI::App& to) {
    to.add_option("--min-score", least_score_,
                  "Exit with 1 if fewer percent of the mutants are killed")
        ->check(CLI::Range(0.0, 100.0));
  }

  int scored(const Report& report) const {
    if (report.exit_status() != exit_status::passed || least_score_ == 0)
      return report.exit_status();
    if (!report.mutation) throw InputError("--min-score needs the reports of `mutate`");
    const auto& [mutants, killed, survivors] = *report.mutation;
    if (100.0 * killed >= least_score_ * mutants) return exit_status::passed;
    std::cout << "the mutation score is below " << least_score_ << "%\n";
    return exit_status::finding;
  }

  void add_run() {
    CLI::App& app = command("run", "Run any CUDA program under the checkers",
                            "-- ./my_tests --size 64", [this] {
                              if (!devices_given_) options_.devices = Devices::sim;
                              options_.log = &std::cerr;
                              return run_program(words_, options_, memory_limit_);
                            });
    add_running(app);
    app.add_option("--memory-limit", memory_limit_, "Memory of the simulated card, such as 2GiB")
        ->transform(CLI::AsSizeValue(false));
    app.add_option("program", words_, "Linked with nvcc -cudart shared; and its arguments")
        ->required();
    app.positionals_at_end();
  }

  void add_list() {
    add_sources(command("list", "List subjects", "my_kernel.cu", [this] {
      for (const SubjectInfo& subject : find_subjects(Modules(options_), options_.subjects)) {
        const char* const gpu = subject.contract.has("needs_gpu") ? "\tneeds a GPU" : "";
        std::cout << indented(subject.name + "\t" + subject.contract.operation + gpu, 0);
      }
      return exit_status::passed;
    }));
  }

  void add_keep() {
    CLI::App& app =
        command("keep", "Make a saved failure a named regression",
                "warpcheck-out/failures/my_matvec-1.json --name odd_blocks --into cases", [this] {
                  std::cout << indented("kept as " + keep(keep_).string(), 0);
                  return exit_status::passed;
                });
    app.add_option("failure", keep_.failure, "A case file")->required();
    app.add_option("--name", keep_.name, "Of its folder and its tests")->required();
    app.add_option("--url", keep_.url, "A link to the report");
    app.add_option("--note", keep_.note, "What went wrong");
    app.add_option("--into", keep_.into, "The folder of cases")->capture_default_str();
    app.add_flag("--known-failure", keep_.known_failure,
                 "Its test passes until the fault is mended");
  }

  void add_export() {
    CLI::App& app =
        command("export", "Write a case as Matrix Market files and a stand-alone reproducer",
                "cases/odd_blocks/case.json --out for-upstream", [this] {
                  const std::string stem = export_cases(case_file_, options_.out);
                  std::cout << indented("wrote " + stem + "*.cu and " + stem + "-*.mtx", 0);
                  return exit_status::passed;
                });
    app.add_option("case", case_file_, "A case file")->required();
    app.add_option("--out", options_.out, "The folder to write to")->capture_default_str();
  }

  /// For warpcheck_add_test, and so left out of the help.
  void add_ctest() {
    CLI::App& list = *command("ctest-list", "", "", [this] {
                        std::cout << ctest_script(prefix_, words_, options_);
                        return exit_status::passed;
                      }).group("");
    list.add_option("--prefix", prefix_)->required();
    list.add_option("--out", options_.out);
    list.add_option("cases", words_);

    CLI::App& test = *command("ctest-run", "", "", [this] {
                        return run_ctest_test(case_file_, options_);
                      }).group("");
    add_cases(test);
    test.add_option("--case", case_file_);
  }

  CLI::App app_{"Conformance and regression tests for GPU sparse linear algebra.", "warpcheck"};
  std::map<const CLI::App*, std::function<int()>> actions_;
  Options options_{.log = &std::cout};
  std::map<std::string, std::vector<std::string>> compiler_flags_;
  bool devices_given_ = false;
  std::string case_file_;
  std::string prefix_;
  std::vector<std::string> words_;
  std::uint64_t memory_limit_ = 0;
  KeepOptions keep_;
  std::string shard_;
  FuzzOptions fuzzing_;
  std::optional<double> seconds_;
  MutateOptions mutation_;
  double least_score_ = 0;
};

int complain(const std::exception& error, int status) {
  std::cerr << indented(std::string("warpcheck: ") + error.what(), 0);
  return status;
}

}  // namespace

int command_line(int argc, char** argv) {
  note_interrupts();
  int status = exit_status::could_not_run;
  try {
    status = CommandLine().run(argc, argv);
  } catch (const InputError& error) {
    status = complain(error, exit_status::bad_input);
  } catch (const std::exception& error) {
    status = complain(error, exit_status::could_not_run);
  } catch (const Interrupted&) {
    std::cerr << "warpcheck: interrupted\n";
  }
  std::cout.flush();
  die_if_interrupted();
  return status;
}

}  // namespace warpcheck
