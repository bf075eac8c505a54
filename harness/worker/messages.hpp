// What a supervisor and its worker say to each other. Both are the same program.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include <warpcheck/protocol/control.hpp>
#include <warpcheck/report.hpp>

#include "model/operation.hpp"

namespace warpcheck {

/// Set in a worker's environment, to the descriptor of its socket.
inline constexpr const char* worker_variable = "WARPCHECK_WORKER";

/// The first message to a worker.
struct WorkerConfig {
  /// With none, the subjects are those linked into the program.
  std::vector<std::string> modules;
  /// The subject to run. Without one, the worker runs the host code of all its subjects.
  std::string subject;
  std::optional<Device> device;
};

using detail::HostTask;

struct SubjectInfo {
  std::string name;
  Contract contract;
  /// Empty for a subject that is linked in.
  std::string module;
  /// Of an operation that it declares itself.
  std::vector<Operand> operands{};
  std::set<HostTask> host_code{};
  /// The supervisor looks it up.
  std::shared_ptr<const Operation> operation{};
};

/// The answer.
struct Handshake {
  std::vector<SubjectInfo> subjects;
  std::string device_name;
  /// Why it cannot work, if it cannot.
  std::string error;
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
  protocol::Schedule schedule;
  double time_limit = 0;
  bool no_apply = false;
  /// Calls to make ahead of this one. All are placed first, so that nothing waits between them.
  std::vector<Request> back_to_back;
};

struct CudaError {
  cudaError_t code = cudaSuccess;
  /// Its name and meaning, since a supervisor never calls CUDA.
  std::string text;
};

struct Reply {
  /// What the subject threw.
  std::optional<std::string> refusal;
  CudaError cuda_error;
  /// CUDA cannot be used again in this process.
  bool sticky = false;
  /// If they could be read.
  std::optional<Outputs> outputs;
  /// Changed inputs, guards and filler.
  std::vector<Finding> findings;
  /// The harness itself failed, as when memory ran out.
  std::string error;
  /// Those of the request's `back_to_back`.
  std::vector<Outputs> earlier_outputs;
};

struct HostRequest {
  std::string subject;
  HostTask task;
  Arguments arguments;
  detail::Arithmetic arithmetic;
};

struct HostReply {
  /// What the code did that it must not, such as "threw: ...".
  std::string fault;
  /// Of a predicate.
  std::string objection;
  Outputs outputs;
  /// These two are a tracked reference's. The errors lie as its real outputs do.
  Outputs errors;
  bool undecided = false;
};

}  // namespace warpcheck
