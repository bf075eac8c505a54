#include "process/simulator_link.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstdlib>

#include <dlfcn.h>
#include <filesystem>
#include "process/host_lines.hpp"
#include "process/installation.hpp"
#include "process/suppressions.hpp"

namespace warpcheck {
namespace {

constexpr const char* simulator_file = "libsimulator.so";
constexpr const char* driver_file = "libdriver.so";

Descriptor open_module(const char* file) {
  return {::open(installation::module(file).c_str(), O_RDONLY | O_CLOEXEC),
          "opening the simulator"};
}

/// LD_PRELOAD splits a path at a space or a colon.
std::string preloadable(const char* file, const Descriptor& opened) {
  const std::string path = installation::module(file);
  return path.find_first_of(" :") == std::string::npos ? path : opened.path();
}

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
    : simulator_(open_module(simulator_file)), driver_(open_module(driver_file)) {}

void SimulatorLink::attach(Command& command, Device device, bool strict) const {
  auto& environment = command.environment;
  std::string libraries = preloadable(simulator_file, simulator_);
  if (device == Device::sim) libraries += ":" + preloadable(driver_file, driver_);
  environment["LD_PRELOAD"] = ahead_of(libraries, "LD_PRELOAD");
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
    throw CannotRun(installation::module(simulator_file).string() + " " + error.what());
  }
}

void SimulatorLink::forget() {
  if (std::exchange(read_, 0) > 0) channel_.clear();
}

bool driver_is_stood_in_for() {
  Dl_info library{};
  std::error_code absent;
  return ::dladdr(::dlsym(RTLD_DEFAULT, "cuInit"), &library) != 0 &&
         std::filesystem::equivalent(library.dli_fname, installation::module(driver_file), absent);
}

Finding finding_of(const protocol::Finding& found) {
  Finding finding{.kind = kind_named(name_of(found.kind)).value(),
                  .kernel = found.kernel,
                  .routine = found.routine,
                  .suppression = Suppressions::entry_for(found)};
  std::vector<protocol::SourceLine> stack;
  if (found.host) stack = found.host->stack;
  if (!found.sites.empty()) {
    const protocol::DeviceSite& site = found.sites.at(found.blamed);
    stack = site.stack;
    finding.block = site.block;
    finding.thread = site.thread;
  }
  auto source = std::ranges::find_if(stack, is_users);
  if (source == stack.end()) source = stack.begin();
  if (source != stack.end() && !source->file.empty()) {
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
