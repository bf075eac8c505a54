#include "engine/runner.hpp"

#include <fmt/core.h>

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
  if (const auto* left_out = std::get_if<Expectation>(&prepared)) {
    return {left_out->unjudged > 0 ? Trial::State::unjudged : Trial::State::outside_contract,
            left_out->reason};
  }
  auto& requests = std::get<0>(prepared);
  const Card card{target_.device == Device::sim ? calls.back().multiprocessors : small_card};
  Trial trial = run_on(card, calls, requests);
  const unsigned newer_target = std::exchange(trial.newer_target, 0);
  const Instruments* const instruments = target_.instruments;
  if (trial.state == Trial::State::passed && newer_target != 0 && simulates_newer_code_ &&
      !(instruments && instruments->oldest_target_only)) {
    run_newer_code({card.multiprocessors, newer_target}, calls, std::move(requests), trial);
  }
  if (instruments && instruments->observe) instruments->observe(trial);
  return trial;
}

Trial Runner::run_fresh(const Case& calls) {
  workers_.clear();
  return run(calls);
}

Trial Runner::run_on(const Card& card, const Case& calls, std::vector<PreparedCall> prepared) {
  WorkerProcess* worker = nullptr;
  try {
    worker = &worker_for(card);
  } catch (const CannotRun& error) {
    return {Trial::State::blocked, error.what()};
  }

  Trial trial;
  std::vector<protocol::LaunchTrace> launches;
  unsigned newer_target = 0;
  int64_t unjudged_systems = 0;
  bool judged = false;
  for (std::size_t first = 0; first < calls.size(); first = trial.calls_made) {
    std::size_t count = 1;
    while (first + count < calls.size() && calls[first + count].no_wait) ++count;
    const bool ends_case = prepared[first + count - 1].request.ends_case;
    trial = make_calls(*worker, std::span(calls).subspan(first, count),
                       std::span(prepared).subspan(first, count));
    trial.calls_made = first + count;
    std::ranges::move(trial.launches, std::back_inserter(launches));
    newer_target = std::max(newer_target, trial.newer_target);
    unjudged_systems += trial.unjudged_systems;
    judged = judged || trial.state == Trial::State::passed;
    if (trial.state == Trial::State::passed || trial.state == Trial::State::unjudged) continue;
    // An object that is left over would be destroyed in the next case, and its faults with it.
    const bool leaves_an_object = !ends_case && target_.contract().has("set_up");
    trial.cost_a_worker = trial.cost_a_worker || leaves_an_object || calls[first].problem.huge();
    break;
  }
  if (trial.cost_a_worker) workers_.clear();
  if (trial.state == Trial::State::unjudged && judged) trial.state = Trial::State::passed;
  trial.launches = std::move(launches);
  trial.newer_target = newer_target;
  trial.unjudged_systems = unjudged_systems;
  return trial;
}

Trial Runner::make_calls(WorkerProcess& worker, std::span<const Call> calls,
                         std::span<PreparedCall> prepared) const {
  const std::size_t last = calls.size() - 1;
  const Problem& problem = calls[last].problem;
  Request& request = prepared[last].request;
  for (const PreparedCall& call : prepared.first(last))
    request.back_to_back.push_back(call.request);
  set_limits(problem, request);
  Exchange exchange = worker.call(request);
  target_.ledger->sift(exchange.records);

  Trial trial = judge(problem, target_.contract(), std::move(prepared[last]), exchange);
  if (problem.huge() && ran_out_of_memory(exchange)) {
    trial = {Trial::State::outside_contract, "the card has too little memory for a huge case"};
    trial.warnings = {{"huge", trial.reason}};
  }
  const auto goes_on = [&] {
    return trial.state == Trial::State::passed || trial.state == Trial::State::unjudged;
  };
  for (std::size_t i = 0; i < last && goes_on(); ++i) {
    Trial earlier = judge(calls[i].problem, target_.contract(), std::move(prepared[i]),
                          {Reply{.outputs = exchange.reply->earlier_outputs.at(i)}});
    trial.unjudged_systems += earlier.unjudged_systems;
    earlier.calls_after = last - i;
    if (earlier.failed()) trial = std::move(earlier);
  }
  trial.launches = protocol::records_of<protocol::LaunchTrace>(exchange.records);
  for (const auto& code : protocol::records_of<protocol::NewerCode>(exchange.records))
    trial.newer_target = std::max(trial.newer_target, code.target);
  return trial;
}

void Runner::run_newer_code(Card card, const Case& calls, std::vector<PreparedCall> prepared,
                            Trial& trial) {
  Trial newer = run_on(card, calls, std::move(prepared));
  if (newer.failed()) {
    newer.newer_target = card.target;
    newer.launches = std::move(trial.launches);
    trial = std::move(newer);
  } else if (newer.state == Trial::State::blocked) {
    simulates_newer_code_ = false;
    trial.cost_a_worker = newer.cost_a_worker;
    trial.warnings.push_back(
        {"target", fmt::format("not run for compute_{}: {}", card.target, newer.reason)});
  }
}

WorkerProcess& Runner::worker_for(const Card& card) {
  if (const auto found = workers_.find(card); found != workers_.end()) return found->second;
  WorkerConfig config{{}, target_.subject.name, target_.device};
  if (!target_.subject.module.empty()) config.modules = {target_.subject.module};
  WorkerProcess::Environment environment;
  if (target_.instruments && card.target == 0) environment = target_.instruments->environment;
  environment[protocol::variable::multiprocessors] = std::to_string(card.multiprocessors);
  environment[protocol::variable::target] = std::to_string(card.target);
  WorkerProcess& worker =
      workers_.try_emplace(card, config, target_.device, target_.options.strict, environment)
          .first->second;
  if (const std::string error = worker.handshake().error; !error.empty()) {
    workers_.erase(card);
    throw CannotRun(error);
  }
  return worker;
}

// Both limits are far above what a correct subject takes, since a hang is a finding. On a GPU the
// first call also waits for the driver to compile the PTX.
void Runner::set_limits(const Problem& problem, Request& request) const {
  const Options& options = target_.options;
  const int64_t work = problem.work() * (1 + std::ssize(request.back_to_back));
  const double seconds = problem.huge() ? 600 : target_.device == Device::gpu ? 60 : 10;
  request.time_limit =
      options.time_limit > 0 ? options.time_limit : seconds + 1e-4 * static_cast<double>(work);
  request.instruction_budget =
      options.instruction_budget > 0 ? options.instruction_budget : 50'000'000 + 2'000 * work;
}

}  // namespace warpcheck
