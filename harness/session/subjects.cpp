#include "session/subjects.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include "engine/own_mathematics.hpp"
#include "formats/input_error.hpp"
#include "model/operation.hpp"
#include "model/text.hpp"
#include "operands/formats.hpp"
#include "process/installation.hpp"
#include "process/simulator_link.hpp"
#include "session/declarations.hpp"
#include "text/join.hpp"

namespace warpcheck {
namespace {

/// A file's own static objects may use CUDA, so the simulator is tried first. If they need what it
/// lacks, that is for the subjects' results to say.
std::unique_ptr<WorkerProcess> start_worker(const Modules& modules) {
  const WorkerConfig config{modules.paths()};
  try {
    return std::make_unique<WorkerProcess>(config, Device::sim, false);
  } catch (const CannotRun& in_simulator) {
    try {
      return std::make_unique<WorkerProcess>(config, std::nullopt, false);
    } catch (const CannotRun&) {
      throw CannotRun(in_simulator.what());
    }
  }
}

void validate(const SubjectInfo& subject) {
  const auto refuse = [](const std::string& cause) { throw std::invalid_argument(cause); };
  const Contract& contract = subject.contract;
  if (subject.name.empty()) refuse("a subject needs a name");
  if (contract.storage_step && !subject.host_code.empty())
    refuse(
        "rounds_to(step) needs the built-in mathematics; name a type, as in rounds_to<__half>()");
  for (const auto& [name, range] : contract.limits) {
    const Range allowed = name == "block_sizes" ? Range{1, 128} : Range{};
    if (range.lo <= range.hi && allowed.contains(range.lo) && allowed.contains(range.hi)) continue;
    refuse(fmt::format("{}({}, {}) must ascend, from {}{}", name, range.lo, range.hi, allowed.lo,
                       allowed.hi == Range::unlimited ? "" : fmt::format(" to {}", allowed.hi)));
  }
  if (const auto range = contract.magnitudes; range && !(0 <= range->lo && range->lo < range->hi))
    refuse(fmt::format("magnitudes({}, {}) must ascend, from 0", range->lo, range->hi));
  if (const auto step = contract.storage_step; step && !(0 < *step && *step < 1))
    refuse(fmt::format("rounds_to({}) needs a step between 0 and 1, such as 1.0 / 127", *step));
  require_storable(*subject.operation, contract);
  const std::vector<std::string> arrays = subject.operation->array_names();
  for (const auto& [argument, kinds] : contract.accepted_by_argument) {
    if (std::ranges::count(arrays, argument) > 0) continue;
    refuse(fmt::format("accepts(\"{}\", ...) names none of {}", argument, join(arrays, ", ")));
  }
  for (const std::string& array : arrays) {
    if (!includes(contract.accepts(array), any_memory))
      refuse(array + " accepts no kind of memory");
  }
}

bool matches(const std::string& glob, const std::string& name) {
  return glob == name || ::fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

}  // namespace

std::vector<SubjectInfo> find_subjects(const Modules& modules, const Options& options) {
  const std::vector<std::string>& globs = options.subjects;
  const auto worker = std::make_shared<HostWorker>(start_worker(modules), options.time_limit);
  const Handshake& handshake = worker->process->handshake();
  if (!handshake.error.empty()) throw InputError(handshake.error);
  std::vector<SubjectInfo> subjects = handshake.subjects;
  if (subjects.empty()) {
    throw CannotRun(
        "no subject is declared; <warpcheck/warpcheck.hpp> shows how, at namespace scope");
  }
  std::set<std::string> names;
  Operations operations = built_in_operations();
  for (SubjectInfo& subject : subjects) {
    try {
      give_operation(subject, operations);
      validate(subject);
    } catch (const std::invalid_argument& cause) {
      throw InputError(fmt::format("subject \"{}\": {}", subject.name, cause.what()));
    }
    if (!subject.host_code.empty())
      subject.contract.own_mathematics = std::make_shared<OwnMathematics>(subject, worker);
    if (!names.insert(subject.name).second)
      throw InputError("two subjects are named " + subject.name);
  }
  for (const std::string& glob : globs) {
    if (std::ranges::any_of(names, [&](const auto& name) { return matches(glob, name); })) continue;
    throw InputError(fmt::format("no subject matches \"{}\"; {}", glob,
                                 suggestion(glob, {names.begin(), names.end()})
                                     .value_or(fmt::format("there are: {}", join(names, ", ")))));
  }
  std::erase_if(subjects, [&](const SubjectInfo& subject) {
    return !globs.empty() && std::ranges::none_of(globs, [&](const auto& glob) {
      return matches(glob, subject.name);
    });
  });
  return subjects;
}

Operations operations_of(const std::vector<SubjectInfo>& subjects) {
  Operations operations = built_in_operations();
  for (const SubjectInfo& subject : subjects) {
    if (std::ranges::count(operations, subject.operation) == 0)
      operations.push_back(subject.operation);
  }
  return operations;
}

Gpu find_gpu() {
  if (driver_is_stood_in_for()) return {"", "the simulator stands in for the driver"};
  const WorkerProcess worker({.device = Device::gpu}, Device::gpu, false);
  return {worker.handshake().device_name, worker.handshake().error};
}

}  // namespace warpcheck
