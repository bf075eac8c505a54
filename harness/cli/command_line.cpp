#include <unistd.h>

#include <iostream>

#include "cli/commands.hpp"
#include "engine/own_mathematics.hpp"
#include "formats/input_error.hpp"
#include "model/text.hpp"
#include "process/installation.hpp"
#include "process/interrupt.hpp"
#include "process/log.hpp"
#include "worker/heap.hpp"

namespace warpcheck {
namespace {

int run_command(int argc, char** argv) {
  if (argc > 1 && argv[1] == installation::command_line_switch) {
    --argc;
    ++argv;
  } else {
    installation::invocation().resize(1);
  }
  Commands commands;
  add_checking_commands(commands);
  add_fuzzing_commands(commands);
  add_case_commands(commands);
  add_setup_commands(commands);
  return commands.run(argc, argv);
}

int complain(const std::exception& error, int status) {
  say({.log = &std::cerr, .style = style_of(STDERR_FILENO)},
      indented(std::string("warpcheck: ") + error.what(), 0));
  return status;
}

}  // namespace

int command_line(int argc, char** argv) {
  note_interrupts();
  keep_freed_memory();
  int status = exit_status::could_not_run;
  try {
    status = run_command(argc, argv);
  } catch (const InputError& error) {
    status = complain(error, exit_status::bad_input);
  } catch (const BadReference& error) {
    status = complain(error, exit_status::bad_input);
  } catch (const std::bad_alloc&) {
    status = complain(std::runtime_error("out of memory"), exit_status::could_not_run);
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
