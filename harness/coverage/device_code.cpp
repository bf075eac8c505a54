#include "coverage/device_code.hpp"

#include <filesystem>

#include "engine/worker_process.hpp"
#include "process/installation.hpp"

namespace warpcheck {

DeviceCode::DeviceCode(std::span<const SubjectInfo> subjects, bool with_mutants) {
  WorkerConfig config;
  for (const SubjectInfo& subject : subjects) {
    if (subject.module.empty() || subject.contract.has("needs_gpu")) continue;
    if (std::ranges::count(config.modules, subject.module) == 0) {
      config.modules.push_back(subject.module);
    }
  }
  const WorkerProcess worker(config, Device::sim, false,
                             {{protocol::variable::survey, with_mutants ? "mutants" : "code"}});
  if (!worker.handshake().error.empty()) throw CannotRun(worker.handshake().error);
  for (auto& surveyed : protocol::records_of<protocol::DeviceFunction>(worker.opening_records())) {
    Function function{std::move(surveyed), counters_};
    // Each file that uses a template has a copy of it.
    if (!by_id_.try_emplace(function.id, functions_.size()).second) continue;
    for (std::string& file : function.files) file = std::filesystem::path(file).lexically_normal();
    counters_ += function.counters;
    functions_.push_back(std::move(function));
  }
}

const DeviceCode::Function* DeviceCode::find(std::uint64_t id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : &functions_[found->second];
}

std::uint64_t DeviceCode::fingerprint() const {
  std::uint64_t sum = 0;
  for (const Function& function : functions_) sum += function.is_kernel ? function.fingerprint : 0;
  return sum;
}

Trace DeviceCode::trace(const Trial& trial) const {
  Trace trace;
  const auto number = [this](const auto& counted) -> std::optional<Counter> {
    const Function* const function = find(counted.function);
    if (function == nullptr || counted.counter >= function->counters) return std::nullopt;
    return function->first + counted.counter;
  };
  for (const protocol::LaunchTrace& launch : trial.launches) {
    trace.instructions += launch.instructions;
    const std::size_t first = trace.hits.size();
    for (const protocol::Count& count : launch.counts) {
      if (const auto counter = number(count)) trace.hits.push_back({*counter, count.value});
    }
    if (trace.hits.size() == first) continue;
    trace.shapes.push_back({trace.hits[first].counter, launch.blocks, launch.threads});
    for (const protocol::NearMiss& miss : launch.misses) {
      if (const auto counter = number(miss)) trace.misses.emplace_back(miss).counter = *counter;
    }
  }
  return trace;
}

}  // namespace warpcheck
