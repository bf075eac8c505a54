// What a supervisor and its worker say to each other. Both are the same program.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include <warpcheck/report.hpp>

#include "model/arguments.hpp"
#include "model/contract.hpp"

namespace warpcheck {

/// Set in a worker's environment, to the descriptor of its socket.
inline constexpr const char* worker_variable = "WARPCHECK_WORKER";

/// The first message to a worker.
struct Orders {
  /// With none, the subjects are those linked into the program.
  std::vector<std::string> modules;
  /// The subject to run. Without a device, the worker only greets.
  std::string subject;
  std::optional<Device> device;
};

struct SubjectInfo {
  std::string name;
  Contract contract;
  /// Empty for a subject that is linked in.
  std::string module;
};

/// The answer.
struct Greeting {
  std::vector<SubjectInfo> subjects;
  std::string device_name;
  /// Why it cannot work, if it cannot.
  std::string trouble;
};

struct Request {
  Arguments arguments;
  /// One for each array.
  std::vector<Place> places;
  Step step = Step::fresh;
  /// The arrays that get a new buffer, whatever the step.
  std::set<std::string> moved;
  bool busy_stream = false;
  /// The objects and the buffers are let go before the reply.
  bool ends_case = true;
  std::uint64_t instruction_budget = 0;
  double time_limit = 0;
};

struct Reply {
  /// What the subject threw.
  std::optional<std::string> refusal;
  std::string cuda_error;
  /// CUDA cannot be used again in this process.
  bool sticky = false;
  /// The output array afterwards, if it could be read.
  std::optional<Bytes> output;
  /// Changed inputs, guards and filler.
  std::vector<Finding> findings;
  /// The harness itself failed, as when memory ran out.
  std::string trouble;
};

// The members that travel.
inline auto members(Orders& m) { return std::tie(m.modules, m.subject, m.device); }
inline auto members(SubjectInfo& m) { return std::tie(m.name, m.contract, m.module); }
inline auto members(Greeting& m) { return std::tie(m.subjects, m.device_name, m.trouble); }
inline auto members(Finding& m) { return std::tie(m.kind, m.message, m.file, m.line); }
inline auto members(Lead& m) { return std::tie(m.tile, m.repeats, m.increment); }
inline auto members(Arguments& m) { return std::tie(m.integers, m.reals, m.arrays); }
inline auto members(Array& m) {
  return std::tie(m.name, m.type, m.part, m.role, m.bytes, m.alias, m.used, m.stride, m.lead);
}
inline auto members(Contract& m) {
  return std::tie(m.operation, m.value, m.index, m.limits, m.listed_block_sizes, m.features,
                  m.accepted, m.accepted_by_argument);
}
inline auto members(Request& m) {
  return std::tie(m.arguments, m.places, m.step, m.moved, m.busy_stream, m.ends_case,
                  m.instruction_budget, m.time_limit);
}
inline auto members(Reply& m) {
  return std::tie(m.refusal, m.cuda_error, m.sticky, m.output, m.findings, m.trouble);
}

}  // namespace warpcheck
