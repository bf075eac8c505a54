#include "process/simulator_link.hpp"

#include <fcntl.h>

#include <cstdlib>

#include "process/host_lines.hpp"
#include "process/installation.hpp"

namespace warpcheck {
namespace {

std::string library_path() { return installation::module("libsimulator.so"); }

std::string ahead_of(const std::string& first, const char* variable) {
  const char* const rest = std::getenv(variable);
  return rest == nullptr ? first : first + ":" + rest;
}

/// Beside nvcc, or like it on the PATH.
std::string ptxas() {
  return std::filesystem::path(installation::nvcc()).replace_filename("ptxas");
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
  static const MemoryFile ptxas_answers;
  environment[protocol::variable::ptxas] = ptxas();
  environment[protocol::variable::ptxas_answers] = ptxas_answers.descriptor().path();
}

std::vector<protocol::Record> SimulatorLink::read() {
  const std::string bytes = channel_.read_from(read_);
  std::string_view unread = bytes;
  try {
    std::vector<protocol::Record> records = protocol::decode(unread);
    read_ += bytes.size() - unread.size();
    connected_ = connected_ || !protocol::records_of<protocol::Hello>(records).empty();
    return records;
  } catch (const protocol::ForeignVersion& error) {
    throw CannotRun(library_path() + " " + error.what());
  }
}

void SimulatorLink::forget() {
  if (std::exchange(read_, 0) > 0) channel_.clear();
}

Finding finding_of(protocol::Finding found) {
  Finding finding{.kind = kind_named(name_of(found.kind)).value(), .kernel = found.kernel};
  std::optional<protocol::SourceLine> source;
  if (found.host) source = found.host->source = source_line_of(*found.host);
  if (!found.sites.empty()) {
    const protocol::DeviceSite& site = found.sites.at(found.blamed);
    source = site.stack.front();
    finding.block = site.block;
    finding.thread = site.thread;
  }
  if (source && !source->file.empty()) {
    finding.file = source->file;
    finding.line = static_cast<int>(source->line);
  }
  if (found.memory) {
    finding.array = found.memory->array;
    finding.offset = found.memory->offset;
  }
  finding.message = describe(found);
  return finding;
}

}  // namespace warpcheck
