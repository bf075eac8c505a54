// Where every program that links the library starts. Programs are linked with --wrap=main, so this
// runs once every subject is declared, and ahead of the program's own main.

#include <cstdlib>

#include <warpcheck/check.hpp>

#include "process/installation.hpp"
#include "worker/main.hpp"
#include "worker/messages.hpp"
#include "worker/registry.hpp"

extern "C" int __real_main(int argc, char** argv, char** environment);

extern "C" int __wrap_main(int argc, char** argv, char** environment) {
  if (const char* socket = std::getenv(warpcheck::worker_variable)) {
    warpcheck::work(std::atoi(socket));
  }
  for (auto& subject : warpcheck::declared_subjects()) subject.ahead_of_main = true;
  if (argc > 1 && argv[1] == warpcheck::installation::command_line_switch) {
    return warpcheck::command_line(argc, argv);
  }
  return __real_main(argc, argv, environment);
}
