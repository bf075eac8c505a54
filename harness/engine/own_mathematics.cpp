// docs/error-bounds.md derives both bounds.
#include "engine/own_mathematics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "operands/description.hpp"
#include "operands/outputs.hpp"
#include "operands/placement.hpp"

namespace warpcheck {
namespace {

/// The subject's algorithm may be another than the reference's.
constexpr double tracking_margin = 4;

constexpr int perturbations = 6;
constexpr double perturbation_margin = 64;

/// Each real input moved by up to `share` of itself. Scalars that code may test for stay.
Problem perturbed(Problem problem, double share, const Contract& contract, Random& random) {
  const auto move = [&](double& value) { value *= 1 + share * random.real(-1, 1); };
  for (const Operand& array : problem.operation().arrays) {
    if (array.has("real") && problem.has(array.name))
      std::ranges::for_each(problem.edit(array.name), move);
  }
  for (auto& [name, value] : problem.scalars) {
    if (value != std::trunc(value)) move(value);
  }
  problem.fit(contract);
  return problem;
}

/// About the most terms that one entry has: its share of all inputs, or the longest row or column.
double most_terms(const Problem& problem, std::size_t entries) {
  int64_t most = problem.work() / std::max<int64_t>(static_cast<int64_t>(entries), 1);
  const Extents at = problem.extents();
  for (const Operand& array : problem.operation().arrays) {
    if (!array.has("into")) continue;
    Indices counts(problem.size(array["into"]));
    for (const double index : problem[array.name])
      most = std::max(most, ++counts[position(index)] * std::max<int64_t>({at.n_var, at.n_eqn, 1}));
  }
  return static_cast<double>(most + at.n_var * at.n_eqn + 1);
}

/// Integers are exact, and a predicate needs no bound.
void settle_bounds(const Contract& contract, Expectation& expected) {
  auto& [value, bound, pivots] = expected.solution;
  for (const Output& output : expected.outputs) {
    const auto bounds = std::span(bound).subspan(output.first, output.count);
    for (std::size_t i = output.first; i < output.first + output.count; ++i) {
      if (!output.operand->has("real")) bound[i] = 0;
      if (std::isfinite(value[i] + bound[i]) && !output.operand->has("judged")) continue;
      value[i] = 0;
      bound[i] = HUGE_VALL;
    }
    if ((contract.has("normwise") || contract.has("pivoting")) && !bounds.empty())
      std::ranges::fill(bounds, std::ranges::max(bounds));
  }
}

}  // namespace

Expectation OwnMathematics::expect(Problem problem, const Contract& contract,
                                   const reference::Solution& built_in) const {
  if (problem.huge()) return Expectation::outside("its own reference cannot take a huge case");
  // A reference need not work in place.
  Contract apart = contract;
  apart.features.erase("in_place");
  problem.flags.erase("in_place");
  if (tasks_.contains(HostTask::admits)) {
    const HostReply reply = ask(HostTask::admits, problem, apart, arguments_of(problem, apart));
    if (!reply.objection.empty()) return Expectation::outside(reply.objection);
  }

  Expectation expected;
  auto& [value, bound, pivots] = expected.solution;
  if (tasks_.contains(HostTask::reference)) {
    bound_by_perturbation(problem, apart, expected);
    // An entry that is 0 whatever the inputs may be a difference of equal terms to the subject.
    for (std::size_t i = 0; i < bound.size() && built_in.bound.size() == bound.size(); ++i) {
      if (bound[i] == 0 && std::isfinite(built_in.bound[i])) bound[i] = built_in.bound[i];
    }
  } else if (tasks_.contains(HostTask::tracked_reference)) {
    const Vector entries = evaluate(HostTask::tracked_reference, problem, apart, expected);
    if (expected.is_outside()) return expected;
    value.assign(entries.begin(), entries.end());
  } else {
    expected.outputs = outputs_of(problem, {});
    for (const Output& output : expected.outputs) value.resize(output.first + output.count);
    bound = value;
  }
  settle_bounds(contract, expected);
  return expected;
}

std::optional<std::string> OwnMathematics::judge(Problem problem, const Contract& contract,
                                                 const Outputs& written) const {
  if (!tasks_.contains(HostTask::judge)) return std::nullopt;
  problem.flags.erase("in_place");
  Arguments arguments = arguments_of(problem, contract);
  for (const auto& [name, bytes] : written) arguments.find(name)->bytes = bytes;
  std::string objection = ask(HostTask::judge, problem, contract, arguments).objection;
  return objection.empty() ? std::nullopt : std::optional(std::move(objection));
}

HostReply OwnMathematics::ask(HostTask task, const Problem& problem, const Contract& contract,
                              const Arguments& arguments) const {
  const reference::Precision precision = contract.precision();
  const HostRequest request{subject_,
                            task,
                            arguments,
                            {precision.unit_roundoff, precision.smallest_normal, precision.largest,
                             precision.rounds_inputs}};
  const double limit = worker_->time_limit;

  const std::scoped_lock lock(worker_->mutex);
  if (!worker_->failure.empty()) throw BadReference(worker_->failure);
  HostReply reply = worker_->process->call(
      request, limit > 0 ? limit : 10 + 1e-4 * static_cast<double>(problem.work()));
  try {
    if (!reply.fault.empty()) fail(task, problem, contract, reply.fault);
  } catch (const BadReference& error) {
    worker_->failure = error.what();
    throw;
  }
  return reply;
}

void OwnMathematics::fail(HostTask task, const Problem& problem, const Contract& contract,
                          const std::string& cause) const {
  const char* const code = task == HostTask::admits  ? "admits()"
                           : task == HostTask::judge ? "judge()"
                                                     : "the reference";
  throw BadReference(fmt::format("subject \"{}\": {} {}\nit was given {}", subject_, code, cause,
                                 describe(problem, contract)));
}

Vector OwnMathematics::evaluate(HostTask task, const Problem& problem, const Contract& contract,
                                Expectation& expected) const {
  // Tracked numbers travel as doubles.
  Contract layout = contract;
  if (task == HostTask::tracked_reference) layout.value = Scalar::f64;
  const Arguments arguments = arguments_of(problem, layout);
  HostReply reply = ask(task, problem, contract, arguments);
  if (reply.undecided) {
    expected = Expectation::not_judged("the reference takes a branch that depends on rounding");
    return {};
  }
  const auto refuse = [&](const std::string& cause) { fail(task, problem, contract, cause); };

  if (expected.outputs.empty()) {
    std::vector<Output> sparse;
    for (const Operand& result : problem.operation().results) {
      auto read = read_result(problem, result, layout, reply.outputs);
      if (const auto* fault = std::get_if<Finding>(&read)) refuse("is wrong: " + fault->message);
      sparse.push_back({.operand = &result, .pattern = std::get<BlockMatrix>(std::move(read))});
    }
    expected.outputs = outputs_of(problem, std::move(sparse));
  }
  Entries entries = read_entries(problem, layout, arguments, expected.outputs, reply.outputs);
  if (!entries.readable) refuse("is wrong: " + entries.findings[0].message);
  for (std::size_t i = 0; i < entries.values.size(); ++i) {
    if (!entries.unwritten[i] && !stems_from_poison(entries.values[i])) continue;
    if (expected.output_of(i).operand->has("judged")) continue;
    refuse(fmt::format(
        "leaves {} unwritten, or makes it of what nothing wrote, such as an output's old value or "
        "an element past the end of an array (do the extents fit, and does each index say "
        ".into()?)",
        expected.name_of(i)));
  }
  if (task == HostTask::tracked_reference) {
    reply.errors.merge(reply.outputs);
    for (const double error :
         read_entries(problem, layout, arguments, expected.outputs, reply.errors).values)
      expected.solution.bound.push_back(tracking_margin * error);
  }
  return std::move(entries.values);
}

/// The first sample fixes the patterns, as nothing cancels in it by design.
void OwnMathematics::bound_by_perturbation(const Problem& problem, const Contract& contract,
                                           Expectation& expected) const {
  const double share = contract.value == Scalar::f32 ? 0x1p-12 : 0x1p-26;
  Random random(0);
  std::vector<Vector> samples;
  if (!problem.operation().results.empty())
    samples.push_back(evaluate(HostTask::reference, perturbed(problem, share, contract, random),
                               contract, expected));
  const Vector entries = evaluate(HostTask::reference, problem, contract, expected);
  while (samples.size() < perturbations)
    samples.push_back(evaluate(HostTask::reference, perturbed(problem, share, contract, random),
                               contract, expected));

  const reference::Precision precision = contract.precision();
  const long double margin = perturbation_margin * std::sqrt(most_terms(problem, entries.size()));
  for (std::size_t i = 0; i < entries.size(); ++i) {
    long double moved = 0;
    for (const Vector& sample : samples) {
      const long double distance = std::abs(static_cast<long double>(sample[i]) - entries[i]);
      moved = std::isfinite(distance) ? std::max(moved, distance) : HUGE_VALL;
    }
    const long double size = moved / share + std::abs(entries[i]);
    const long double error = size * precision.unit_roundoff + precision.smallest_normal;
    expected.solution.value.push_back(entries[i]);
    expected.solution.bound.push_back(size == 0                      ? 0
                                      : size < precision.largest / 4 ? margin * error
                                                                     : HUGE_VALL);
  }
}

}  // namespace warpcheck
