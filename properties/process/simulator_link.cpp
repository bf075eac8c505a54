#include "process/simulator_link.hpp"

#include <fcntl.h>

#include <cstdlib>

#include "process/installation.hpp"

namespace warpcheck {
namespace {

std::string library_path() { return installation::module("libsimulator.so"); }

std::string ahead_of(const std::string& first, const char* variable) {
  const char* const rest = std::getenv(variable);
  return rest == nullptr ? first : first + ":" + rest;
}

}  // namespace

SimulatorLink::SimulatorLink()
    : library_(::open(library_path().c_str(), O_RDONLY | O_CLOEXEC), "opening the simulator") {}

void SimulatorLink::attach(Command& command, Device device, bool strict) const {
  auto& environment = command.environment;
  // LD_PRELOAD splits a path at a space or a colon.
  const std::string path = library_path();
  const bool splits = path.find_first_of(" :") != std::string::npos;
  environment["LD_PRELOAD"] = ahead_of(splits ? library_.path() : path, "LD_PRELOAD");
  environment["ASAN_OPTIONS"] = ahead_of("verify_asan_link_order=0", "ASAN_OPTIONS");
  environment[protocol::variable::channel] = channel_.descriptor().path();
  environment[protocol::variable::device] = name_of(device);
  environment[protocol::variable::real_runtime] = installation::real_runtime();
  environment[protocol::variable::strict] = strict ? "1" : "0";
}

std::vector<protocol::Record> SimulatorLink::read() {
  const std::string text = channel_.read_from(read_);
  std::vector<protocol::Record> records;
  std::size_t first = 0;
  for (auto end = text.find('\n'); end != std::string::npos; end = text.find('\n', first)) {
    const auto& record = records.emplace_back(protocol::decode({&text[first], end - first}));
    first = end + 1;
    if (record.type != protocol::record::hello) continue;
    if (record["version"] != std::to_string(protocol::version)) {
      throw CannotRun(library_path() + " belongs to another version of warpcheck");
    }
    greeted_ = true;
  }
  read_ += first;
  return records;
}

void SimulatorLink::forget() {
  if (std::exchange(read_, 0) > 0) channel_.clear();
}

Finding finding_of(const protocol::Record& record) {
  const std::optional<Kind> kind = kind_named(record["kind"]);
  if (!kind) throw CannotRun("the simulator reports an unknown kind of finding: " + record["kind"]);
  return {*kind, record["message"], record["file"], std::atoi(record["line"].c_str())};
}

}  // namespace warpcheck
