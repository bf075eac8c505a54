#include "report/library_call.hpp"

namespace warpcheck::sim {

LibraryCall*& LibraryCall::current() {
  thread_local LibraryCall* call = nullptr;
  return call;
}

const char* LibraryCall::argument_at(std::uint64_t address) const {
  for (const Argument& argument : arguments) {
    if (address - argument.first < argument.bytes) return argument.name;
  }
  return nullptr;
}

void LibraryCall::claim(protocol::Finding& finding) const {
  if (!finding.routine.empty()) return;
  finding.routine = routine;
  finding.host = caller;
  finding.kernel.clear();
  finding.sites.clear();
}

}  // namespace warpcheck::sim
