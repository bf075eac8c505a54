#include <iostream>

#include <warpcheck/fuzz.hpp>

#include "cli/commands.hpp"
#include "formats/input_error.hpp"

namespace warpcheck {
namespace {

void add_least_score(CLI::App& to, double& least_score) {
  to.add_option("--min-score", least_score,
                "Exit with 1 if fewer percent of the mutants are killed")
      ->check(CLI::Range(0.0, 100.0));
}

int scored(const Report& report, double least_score) {
  if (report.exit_status() != exit_status::passed || least_score == 0) return report.exit_status();
  if (!report.mutation) throw InputError("--min-score needs the reports of `mutate`");
  const auto& [mutants, killed, survivors] = *report.mutation;
  if (100.0 * killed >= least_score * mutants) return exit_status::passed;
  std::cout << "the mutation score is below " << least_score << "%\n";
  return exit_status::finding;
}

void add_fuzz(Commands& commands) {
  struct Flags : FuzzOptions {
    std::optional<double> time;
  };
  const auto flags = std::make_shared<Flags>();
  CLI::App& app = commands.add("fuzz", "Search on, guided by kernel coverage",
                               "my_kernel.cu --time 60 --corpus corpus", [&commands, flags] {
                                 flags->seconds = flags->time.value_or(flags->minimize ? 0 : 60);
                                 return fuzz(commands.sharded(), *flags).exit_status();
                               });
  commands.add_sources(app);
  commands.add_running(app);
  commands.add_coverage(app);
  commands.add_shard(app);
  app.add_option("--time", flags->time, "Seconds for all subjects, by default 60; 0 only replays")
      ->check(CLI::Range(0.0, 1e8));
  app.add_option("--corpus", flags->corpus, "Folder of the cases kept; by default OUT/corpus");
  app.add_flag("--changed", flags->changed_only, "Spend the time on subjects whose kernels differ");
  auto* minimize =
      app.add_flag("--minimize", flags->minimize, "Remove corpus files that add nothing");
  app.add_option("--max-cases", flags->most_cases, "Stop a subject after this many new cases")
      ->check(CLI::PositiveNumber);
  app.add_option("--max-failures", flags->most_failures, "Or after this many distinct failures")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();
  app.add_flag("--unguided", flags->unguided, "Draw cases at random, as on a GPU")
      ->excludes(minimize);
  app.add_flag("--repeat", flags->repeat, "Run each case twice and compare, as on a GPU");
}

void add_mutate(Commands& commands) {
  struct Flags : MutateOptions {
    double least_score = 0;
  };
  const auto flags = std::make_shared<Flags>();
  CLI::App& app =
      commands.add("mutate", "Measure which small changes to a kernel the checks notice",
                   "my_kernel.cu", [&commands, flags] {
                     return scored(mutate(commands.sharded(), *flags), flags->least_score);
                   });
  commands.add_sources(app);
  commands.add_running(app);
  commands.add_shard(app);
  commands.add_random_cases(app);
  add_least_score(app, flags->least_score);
  app.add_option("--sample", flags->sample, "Draw this many mutants by --seed, not all")
      ->check(CLI::PositiveNumber);
  app.add_flag("--thorough", flags->thorough, "Run every case that reaches a mutant");
  app.add_flag("--conventional", flags->conventional,
               "Score a test of five sizes and one tolerance instead");
}

void add_merge(Commands& commands) {
  struct Flags {
    std::vector<std::string> folders;
    std::string corpus;
    double least_score = 0;
  };
  const auto flags = std::make_shared<Flags>();
  Options& options = commands.options();
  CLI::App& app = commands.add(
      "merge", "Join the reports and corpora of shards", "shard-* --out all", [&options, flags] {
        return scored(merge(flags->folders, options, flags->corpus), flags->least_score);
      });
  app.add_option("folders", flags->folders, "The --out of each shard")->required();
  app.add_option("--out", options.out, "The folder to write to")->capture_default_str();
  app.add_option("--corpus", flags->corpus, "The corpus to add to; by default OUT/corpus");
  add_least_score(app, flags->least_score);
  commands.add_color(app);
}

}  // namespace

void add_fuzzing_commands(Commands& commands) {
  for (const auto add : {add_fuzz, add_mutate, add_merge}) add(commands);
}

}  // namespace warpcheck
