// The commands that get a user started.

#include <iostream>

#include "cli/commands.hpp"
#include "cli/doctor.hpp"
#include "cli/explain.hpp"
#include "cli/starter.hpp"
#include "model/operation.hpp"
#include "model/text.hpp"
#include "process/installation.hpp"

namespace warpcheck {
namespace {

void add_new(Commands& commands) {
  const auto operation = std::make_shared<std::string>();
  const auto file = std::make_shared<std::string>();
  CLI::App& app = commands.add("new", "Write a working subject to start from", "spmv", [=] {
    const std::string written = write_starter(*operation, *file);
    const std::string next = installation::command(
        "check " + shell_quoted(written.starts_with('-') ? "./" + written : written));
    std::cout << indented("wrote " + written + "; now run: " + next, 0);
    return exit_status::passed;
  });
  std::string names;
  for (const auto& known : built_in_operations()) names += known->name + ", ";
  app.add_option("operation", *operation, "One of " + names + "or operation for your own");
  app.add_option("file", *file, "By default my_OPERATION.cu; it must not exist");
}

void add_explain(Commands& commands) {
  const auto kind = std::make_shared<std::string>();
  CLI::App& app =
      commands.add("explain", "Show a kind of finding, its causes and its mend", "data-race", [=] {
        std::cout << manual_entry(*kind);
        return exit_status::passed;
      });
  app.add_option("kind", *kind, "As a failure names it");
}

void add_doctor(Commands& commands) {
  const auto needs_gpu = std::make_shared<bool>();
  commands
      .add("doctor", "Say what is present or missing, and how to mend it", "--gpu",
           [=] { return doctor(*needs_gpu, std::cout); })
      .add_flag("--gpu", *needs_gpu, "Fail if there is no GPU");
}

}  // namespace

void add_setup_commands(Commands& commands) {
  add_new(commands);
  add_explain(commands);
  add_doctor(commands);
}

}  // namespace warpcheck
