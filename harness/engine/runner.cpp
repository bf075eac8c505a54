#include "engine/runner.hpp"

#include "engine/prepare.hpp"
#include "engine/verdict.hpp"
#include "process/installation.hpp"

namespace warpcheck {
namespace {

bool ran_out_of_memory(const Exchange& exchange) {
  if (!exchange.reply) return false;
  const Reply& reply = *exchange.reply;
  // The subject, too, may have met the error, and thrown.
  const std::string said = reply.error + reply.refusal.value_or("");
  return reply.cuda_error.code == cudaErrorMemoryAllocation ||
         said.find("cudaErrorMemoryAllocation") != std::string::npos ||
         said.find("out of memory") != std::string::npos;
}

}  // namespace

Trial Runner::run(const Case& calls) {
  auto prepared = prepare(calls, target_.contract());
  if (const auto* reason = std::get_if<std::string>(&prepared)) {
    return {Trial::State::outside_contract, *reason};
  }
  try {
    if (!worker_) start_worker();
  } catch (const CannotRun& error) {
    return {Trial::State::blocked, error.what()};
  }

  Trial trial;
  std::vector<protocol::LaunchTrace> launches;
  for (PreparedCall& call : std::get<0>(prepared)) {
    const std::size_t made = trial.calls_made;
    const Problem& problem = *calls[made].problem;
    const bool ends_case = call.request.ends_case;
    set_limits(problem, call.request);
    const Exchange exchange = worker_->call(call.request);
    std::ranges::move(protocol::records_of<protocol::LaunchTrace>(exchange.records),
                      std::back_inserter(launches));
    trial = judge(problem, target_.contract(), std::move(call), exchange);
    if (problem.huge() && ran_out_of_memory(exchange)) {
      trial = {Trial::State::outside_contract, "the card has too little memory for a huge case"};
      trial.warnings = {{"huge", trial.reason}};
    }
    trial.calls_made = made + 1;
    if (trial.state == Trial::State::passed) continue;
    // An object that is left over would be destroyed in the next case, and its faults with it.
    trial.cost_a_worker = trial.cost_a_worker || !ends_case || problem.huge();
    break;
  }
  if (trial.cost_a_worker) worker_.reset();
  trial.launches = std::move(launches);
  if (target_.instruments && target_.instruments->observe) target_.instruments->observe(trial);
  return trial;
}

Trial Runner::run_fresh(const Case& calls) {
  worker_.reset();
  return run(calls);
}

void Runner::start_worker() {
  WorkerConfig config{{}, target_.subject.name, target_.device};
  if (!target_.subject.module.empty()) config.modules = {target_.subject.module};
  auto worker = std::make_unique<WorkerProcess>(
      config, target_.device, target_.options.strict,
      target_.instruments ? target_.instruments->environment : WorkerProcess::Environment());
  if (!worker->handshake().error.empty()) throw CannotRun(worker->handshake().error);
  worker_ = std::move(worker);
}

// Both limits are far above what a correct subject takes, since a hang is a finding. On a GPU the
// first call also waits for the driver to compile the PTX.
void Runner::set_limits(const Problem& problem, Request& request) const {
  const Options& options = target_.options;
  const int64_t work = problem.work();
  const double seconds = problem.huge() ? 600 : target_.device == Device::gpu ? 60 : 10;
  request.time_limit =
      options.time_limit > 0 ? options.time_limit : seconds + 1e-4 * static_cast<double>(work);
  request.instruction_budget =
      options.instruction_budget > 0 ? options.instruction_budget : 50'000'000 + 2'000 * work;
}

}  // namespace warpcheck
