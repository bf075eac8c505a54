#include <iostream>

#include "cli/commands.hpp"
#include "cli/export.hpp"
#include "cli/keep.hpp"
#include "model/text.hpp"

namespace warpcheck {
namespace {

void add_keep(Commands& commands) {
  const auto flags = std::make_shared<KeepOptions>();
  CLI::App& app = commands.add(
      "keep", "Make a saved failure a named regression",
      "warpcheck-out/failures/my_matvec-1.json --name odd_blocks --into cases", [flags] {
        std::cout << indented("kept as " + keep(*flags).string(), 0);
        return exit_status::passed;
      });
  app.add_option("failure", flags->failure, "A case file")->required();
  app.add_option("--name", flags->name, "Of its folder and its tests")->required();
  app.add_option("--url", flags->url, "A link to the report");
  app.add_option("--note", flags->note, "What went wrong");
  app.add_option("--into", flags->into, "The folder of cases")->capture_default_str();
  app.add_flag("--known-failure", flags->known_failure,
               "Its test passes until the fault is mended");
}

void add_export(Commands& commands) {
  const auto case_file = std::make_shared<std::string>();
  Options& options = commands.options();
  CLI::App& app =
      commands.add("export", "Write a case as Matrix Market files and a stand-alone reproducer",
                   "cases/odd_blocks/case.json --out for-upstream", [&options, case_file] {
                     for (const std::string& file : export_cases(*case_file, options))
                       std::cout << indented("wrote " + file, 0);
                     return exit_status::passed;
                   });
  app.add_option("case", *case_file, "A case file")->required();
  commands.add_sources(app);
  app.get_option("files")->description("Those of the subject, if it has a reference of its own");
  app.add_option("--out", options.out, "The folder to write to")->capture_default_str();
}

}  // namespace

void add_case_commands(Commands& commands) {
  add_keep(commands);
  add_export(commands);
}

}  // namespace warpcheck
