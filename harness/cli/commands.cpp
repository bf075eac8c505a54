#include "cli/commands.hpp"

#include <unistd.h>

#include <iostream>

#include "formats/input_error.hpp"
#include "model/text.hpp"
#include "process/log.hpp"
#include "shards/shard.hpp"

namespace warpcheck {
namespace {

CLI::Option* repeatable(CLI::App& to, const std::string& name, std::vector<std::string>& values,
                        const std::string& help) {
  return to.add_option(name, values, help)->allow_extra_args(false);
}

}  // namespace

Commands::Commands() {
  app_.require_subcommand(1);
  app_.set_version_flag("--version", "warpcheck " WARPCHECK_VERSION);
  app_.footer(
      "Examples:\n"
      "  warpcheck check my_kernel.cu\n"
      "  warpcheck check --help\n\n"
      "Exit status: 0 passed, 1 a finding, 2 bad usage or input, 3 could not run.");
}

CLI::App& Commands::add(const std::string& name, const std::string& summary,
                        const std::string& example, std::function<int()> action) {
  CLI::App& added = *app_.add_subcommand(name, summary);
  added.footer("Example:\n  warpcheck " + name + " " + example);
  actions_[&added] = std::move(action);
  return added;
}

int Commands::run(int argc, char** argv) {
  if (argc > 1 && argv[1][0] != '-' && std::ranges::count(names(), argv[1]) == 0) {
    throw InputError(std::string("there is no command \"") + argv[1] + "\"; " +
                     suggestion(argv[1], names()).value_or("`warpcheck --help` lists them"));
  }
  try {
    app_.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app_.exit(error) == 0 ? exit_status::passed : exit_status::bad_input;
  }
  for (const auto& [prefix, values] : compiler_flags_) {
    for (const std::string& value : values) options_.compiler_flags.push_back(prefix + value);
  }
  log_to(STDOUT_FILENO);
  return actions_.at(app_.get_subcommands().front())();
}

std::vector<std::string> Commands::names() const {
  std::vector<std::string> all;
  for (const CLI::App* command : app_.get_subcommands({})) all.push_back(command->get_name());
  return all;
}

void Commands::log_to(int descriptor) {
  options_.log = descriptor == STDOUT_FILENO ? &std::cout : &std::cerr;
  options_.style = style_of(descriptor);
  if (color_ != "auto") options_.style.color = color_ == "always";
}

void Commands::add_sources(CLI::App& to) {
  to.add_option("files", options_.files, "Sources of subjects; with none, the shipped kernels");
  repeatable(to, "-I", compiler_flags_["-I"], "A folder of headers");
  repeatable(to, "-D", compiler_flags_["-D"], "A macro: NAME or NAME=VALUE");
  repeatable(to, "-L", compiler_flags_["-L"], "A folder of libraries");
  repeatable(to, "-l", compiler_flags_["-l"], "A library");
  repeatable(to, "--nvcc", compiler_flags_[""], "Any other flag, as in --nvcc=-arch=compute_80");
  repeatable(to, "--subject", options_.subjects, "Only the subjects that match")->type_name("GLOB");
}

void Commands::add_running(CLI::App& to) {
  const auto choose_devices = [this](const std::string& word) {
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
  repeatable(to, "--suppressions", options_.suppressions, "A file of findings to suppress")
      ->type_name("FILE");
  to.add_flag("!--no-default-suppressions", options_.default_suppressions,
              "Report the harmless races inside Kokkos too");
  add_color(to);
}

void Commands::add_cases(CLI::App& to) {
  add_sources(to);
  add_running(to);
  to.add_flag("--huge", options_.huge, "Also run cases past 2^31 elements, on a GPU");
  to.add_flag("-v,--verbose", options_.verbose,
              "Show the results of saved cases and matrices that pass");
}

void Commands::add_random_cases(CLI::App& to) {
  to.add_option("--random-cases", options_.random_cases, "How many follow the sweep")
      ->check(CLI::Range(0, 1'000'000))
      ->capture_default_str();
}

void Commands::add_coverage(CLI::App& to) {
  to.add_flag("--coverage", options_.coverage, "Write kernel coverage to OUT/coverage.info (lcov)");
}

void Commands::add_color(CLI::App& to) {
  to.add_option("--color", color_, "auto: on a terminal, unless NO_COLOR is set")
      ->check(CLI::IsMember({"auto", "always", "never"}));
}

CLI::Option* Commands::add_shard(CLI::App& to) {
  return to
      .add_option("--shard", shard_,
                  "Run one part; by default as Slurm or GoogleTest variables say")
      ->type_name("K/N");
}

const Options& Commands::sharded() {
  options_.shard = find_shard(shard_);
  return options_;
}

}  // namespace warpcheck
