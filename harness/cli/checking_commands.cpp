#include <unistd.h>

#include <iostream>

#include "cli/commands.hpp"
#include "cli/ctest.hpp"
#include "model/text.hpp"
#include "session/run_program.hpp"
#include "session/subjects.hpp"
#include "session/suite.hpp"

namespace warpcheck {
namespace {

void add_check(Commands& commands) {
  Options& options = commands.options();
  CLI::App& app = commands.add(
      "check", "Check subjects against their contracts", "my_kernel.cu -Iinclude",
      [&] { return check(options.matrix.empty() ? commands.sharded() : options).exit_status(); });
  commands.add_cases(app);
  commands.add_coverage(app);
  commands.add_random_cases(app);
  app.add_option("--seeds", options.seeds, "Draw them for this many seeds, from --seed up")
      ->check(CLI::Range(1, 1000));
  app.add_option("--max-failures", options.most_failures,
                 "Stop a subject after this many distinct failures")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();
  app.add_flag("--skip-sweep", options.skip_sweep, "Run the random cases alone");
  auto* matrix =
      app.add_option("--matrix", options.matrix, "Check on this Matrix Market file instead");
  matrix->excludes(commands.add_shard(app));
  app.add_option("--rhs", options.rhs, "Its right-hand side")->needs(matrix);
  app.add_option("--block", options.block, "Its block shape, such as 5x5")->needs(matrix);
}

void add_replay(Commands& commands) {
  const auto case_file = std::make_shared<std::string>();
  CLI::App& app = commands.add(
      "replay", "Run the cases of a saved file",
      "warpcheck-out/failures/my_matvec-1.json my_kernel.cu",
      [&commands, case_file] { return replay(*case_file, commands.options()).exit_status(); });
  app.add_option("case", *case_file, "A case file")->required();
  commands.add_cases(app);
}

struct ProgramFlags {
  std::vector<std::string> words;
  std::uint64_t memory_limit = 0;
  std::string test_name;
};

/// A command that runs a program, whose output is its own.
CLI::App& add_runner(Commands& commands, const std::string& name, const std::string& summary,
                     const std::shared_ptr<ProgramFlags>& flags,
                     const std::function<int()>& action) {
  CLI::App& app = commands.add(name, summary, "-- ./my_tests --size 64", [&commands, action] {
    commands.log_to(STDERR_FILENO);
    return action();
  });
  app.preparse_callback([&](std::size_t) { commands.options().devices = Devices::sim; });
  commands.add_running(app);
  app.get_option("--device")->default_str("sim");
  app.add_option("--memory-limit", flags->memory_limit,
                 "Memory of the simulated card, such as 2GiB")
      ->transform(CLI::AsSizeValue(false));
  app.add_option("program", flags->words, "Linked with nvcc -cudart shared; and its arguments")
      ->required();
  app.positionals_at_end();
  return app;
}

void add_run(Commands& commands) {
  const auto flags = std::make_shared<ProgramFlags>();
  add_runner(commands, "run", "Run any CUDA program under the checkers", flags, [&commands, flags] {
    return run_program(flags->words, commands.options(), flags->memory_limit);
  });
}

/// For warpcheck_simulate_tests, and so left out of the help.
void add_suite(Commands& commands) {
  const auto flags = std::make_shared<ProgramFlags>();
  Options& options = commands.options();
  add_runner(commands, "suite-test", "", flags,
             [&options, flags] {
               return run_suite_test(flags->test_name, flags->words, options, flags->memory_limit);
             })
      .group("")
      ->add_option("--name", flags->test_name)
      ->required();
  add_runner(commands, "suite-list", "", flags, [&options, flags] {
    return list_suite_tests(flags->words, options);
  }).group("");
  for (const auto& [name, action] : {std::pair{"suite-summary", &summarize_suite},
                                     {"suite-used-cuda", &require_cuda_in_suite}}) {
    commands.add(name, "", "", [&options, action] { return action(options); })
        .group("")
        ->add_option("--out", options.out);
  }
}

void add_list(Commands& commands) {
  const Options& options = commands.options();
  commands.add_sources(commands.add("list", "List subjects", "my_kernel.cu", [&] {
    for (const SubjectInfo& subject : find_subjects(Modules(options), options)) {
      const char* const gpu = subject.contract.has("needs_gpu") ? "\tneeds a GPU" : "";
      std::cout << indented(subject.name + "\t" + subject.contract.operation + gpu, 0);
    }
    return exit_status::passed;
  }));
}

/// For warpcheck_add_test, and so left out of the help.
void add_ctest(Commands& commands) {
  struct Flags {
    std::string prefix;
    std::vector<std::string> case_paths;
    std::string case_file;
  };
  const auto flags = std::make_shared<Flags>();
  Options& options = commands.options();

  CLI::App& list = commands.add("ctest-list", "", "", [&options, flags] {
    std::cout << ctest_script(flags->prefix, flags->case_paths, options);
    return exit_status::passed;
  });
  list.group("");
  list.add_option("--prefix", flags->prefix)->required();
  list.add_option("--out", options.out);
  list.add_option("cases", flags->case_paths);

  CLI::App& test = commands.add(
      "ctest-run", "", "", [&options, flags] { return run_ctest_test(flags->case_file, options); });
  test.group("");
  commands.add_cases(test);
  test.add_option("--case", flags->case_file);
}

}  // namespace

void add_checking_commands(Commands& commands) {
  for (const auto add : {add_check, add_replay, add_run, add_list, add_ctest, add_suite})
    add(commands);
}

}  // namespace warpcheck
