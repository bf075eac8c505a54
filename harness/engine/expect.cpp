#include "engine/expect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/own_mathematics.hpp"
#include "operands/admission.hpp"
#include "operands/matrices.hpp"
#include "operands/outputs.hpp"
#include "operands/scaling.hpp"

namespace warpcheck {
namespace {

using Demand = Expectation::Demand;

Expectation built_in_expectation(const Problem& problem, const Contract& contract) {
  if (!problem.operation().expect) return {};
  Expectation expectation = problem.operation().expect(problem, contract);
  if (expectation.demand != Demand::result) return expectation;
  expectation.outputs = outputs_of(problem, std::move(expectation.outputs));
  if (expectation.outputs.size() != 1) return expectation;
  for (auto* const entries : {&expectation.solution.value, &expectation.solution.bound})
    *entries = in_stored_order(problem, *expectation.outputs[0].operand, std::move(*entries));
  return expectation;
}

Expectation with_systems_counted(Expectation expectation, const Problem& problem,
                                 const Contract& contract) {
  const std::string& independent = problem.operation().independent;
  const reference::Solution& solution = expectation.solution;
  int64_t entries = 0;
  int64_t unbounded = 0;
  expectation.systems = 0;
  for (const Output& output : expectation.outputs) {
    if (output.count == 0 || output.operand->has("judged")) continue;
    const auto first = static_cast<int64_t>(output.first);
    const auto count = static_cast<int64_t>(output.count);
    entries += count;
    unbounded += std::count(&solution.bound[first], &solution.bound[first] + count, HUGE_VALL);
    const bool parted = !output.is_sparse() && output.operand->extents[0] == independent;
    const int64_t size = parted ? problem.step(*output.operand, 0) : count;
    for (int64_t at = 0; at + size <= count; at += size, ++expectation.systems)
      expectation.unjudged += is_unjudged(solution, first + at, size, contract) ? 1 : 0;
  }
  // A problem with an infinite bound may even break a correct solver down.
  if (unbounded > 0 && unbounded == entries)
    return Expectation::not_judged(fmt::format("the problem is {}", why_unjudged));
  if (unbounded > 0) expectation.demand = Demand::result_or_refusal;
  return expectation;
}

}  // namespace

Expectation expectation_of(const Problem& problem, const Contract& contract) {
  Expectation admitted = admit(problem, contract);
  if (admitted.is_outside()) return admitted;
  const std::optional<Magnitudes>& range = contract.magnitudes;
  if (range && !range->covers(magnitudes_of(problem)))
    return Expectation::outside("an input lies outside its magnitudes()");

  Expectation expectation = built_in_expectation(problem, contract);
  if (range && !range->covers(expectation.solution.pivots))
    return Expectation::outside("a pivot lies outside its magnitudes()");
  if (contract.own_mathematics && expectation.demand == Demand::result)
    expectation = contract.own_mathematics->expect(problem, contract, expectation.solution);
  if (expectation.demand != Demand::result) {
    // It may be refused for its unsorted columns first; and filler would renumber the row.
    if (admitted.demand != Demand::result || problem.huge()) expectation.named_row.reset();
    return expectation;
  }
  expectation.demand = admitted.demand;
  return with_systems_counted(std::move(expectation), problem, contract);
}

std::optional<std::string> mismatch_of(const Problem& problem, const Contract& contract,
                                       const Expectation& expected, const Vector& entries) {
  const auto& special = problem.operation().mismatch;
  return special && !contract.own_mathematics ? special(problem, contract, expected, entries)
                                              : entry_mismatch(contract, expected, entries);
}

}  // namespace warpcheck
