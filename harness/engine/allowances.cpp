#include "engine/allowances.hpp"

#include <fmt/core.h>

#include <cmath>

namespace warpcheck {
namespace {

constexpr Magnitudes ordinary{0x1p-16, 0x1p16};
constexpr Magnitudes near_one{0x1p-8, 0x1p8};

struct Allowance {
  const char* call;
  const char* evidence;
  /// Null for quantized storage.
  const char* feature;
  /// It shows on nearly all real data, and not only on some.
  bool pervasive = true;

  Contract added_to(Contract contract) const {
    if (feature != nullptr) contract.features.insert(feature);
    if (feature == nullptr) contract.storage_step = 1.0 / 127;
    return contract;
  }
};

/// The narrowest first.
constexpr std::array<Allowance, 5> allowances = {{
    {"normwise()", "the result is accurate in norm", "normwise", false},
    {"rounds_to<float>()", "the error is that of rounding to float", "rounds_to<float>"},
    {"rounds_to<__half>()", "the error is that of rounding to half", "rounds_to<__half>"},
    {"rounds_to<__nv_bfloat16>()", "the error is that of rounding to bfloat16",
     "rounds_to<__nv_bfloat16>"},
    {"rounds_to(step)", "the error is that of blocks stored in 8 bits, or a step of 1.0 / 127",
     nullptr},
}};

constexpr Allowance limited_magnitudes{
    magnitudes_call, "the same problem passes when scaled to near 1, as with a floor on pivots",
    nullptr};

bool is_about_values(const Finding& finding) {
  return finding.kind == Kind::wrong_value || finding.kind == Kind::misrouted ||
         finding.kind == Kind::non_finite || finding.kind == Kind::refused;
}

enum class Fit { wrong, right, not_judged };

Fit fit_of(const Contract& contract, const Problem& problem, const Trial& trial) {
  const Expectation expectation = expectation_of(problem, contract);
  const reference::Solution& solution = expectation.solution;
  if (expectation.demand != Expectation::Demand::result) return Fit::not_judged;
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (!trial.output || !std::ranges::all_of(*trial.output, is_finite)) return Fit::wrong;
  return problem.mismatch(contract, solution, "", *trial.output) ? Fit::wrong : Fit::right;
}

/// A small fault may be within a wide bound by chance, so other values must bear the allowance out.
bool holds_for_other_values(const Allowance& allowance, const Contract& contract, Runner& runner,
                            const Call& call) {
  constexpr int probes = 4;
  Random random(0);
  bool needed = !allowance.pervasive;
  for (int i = 0; i < probes; ++i) {
    ProblemPtr problem = call.problem->varied(contract, Part::matrix, random);
    if (contract.magnitudes) problem = problem->scaled_into(*contract.magnitudes);
    const Case probe = fitted({{.problem = problem, .memory = call.memory}}, contract);
    const Trial trial = runner.run(probe);
    if (std::ranges::none_of(trial.findings, is_about_values)) continue;
    if (fit_of(allowance.added_to(contract), *probe[0].problem, trial) == Fit::wrong) return false;
    needed = true;
  }
  return needed;
}

const Allowance* wider_bound_for(const Contract& contract, Runner& runner, const Case& calls,
                                 const Trial& trial) {
  const Call& call = calls[trial.call()];
  for (const Allowance& allowance : allowances) {
    if (fit_of(allowance.added_to(contract), *call.problem, trial) == Fit::right &&
        holds_for_other_values(allowance, contract, runner, call))
      return &allowance;
  }
  return nullptr;
}

const Allowance* allowance_for(const Contract& contract, Runner& runner, const Case& calls,
                               const Trial& trial) {
  if (const Allowance* const found = wider_bound_for(contract, runner, calls, trial)) return found;
  if (!has_extreme_magnitudes(calls)) return nullptr;
  Case scaled = calls;
  for (Call& call : scaled) call.problem = call.problem->scaled_into(near_one);
  scaled = fitted(std::move(scaled), contract);
  const Trial again = runner.run(scaled);
  if (!again.ran()) return nullptr;
  if (std::ranges::none_of(again.findings, is_about_values)) return &limited_magnitudes;
  // A narrow type has a narrow range too.
  return wider_bound_for(contract, runner, scaled, again);
}

}  // namespace

bool has_extreme_magnitudes(const Case& calls) {
  return std::ranges::any_of(
      calls, [](const Call& call) { return !ordinary.covers(magnitudes_of(*call.problem)); });
}

void name_allowance(const Contract& contract, Runner& runner, const Case& calls, Trial& trial) {
  if (std::ranges::none_of(trial.findings, is_about_values) || calls.back().problem->huge()) return;
  const Allowance* const allowance = allowance_for(contract, runner, calls, trial);
  if (allowance == nullptr) return;
  for (Finding& finding : trial.findings) {
    if (!is_about_values(finding)) continue;
    finding.explained_by = allowance->call;
    finding.message +=
        fmt::format("\n{}; if that is by design, say .{}", allowance->evidence, allowance->call);
  }
}

void allow_for(const std::string& call, const Contract& contract, const Case& calls, Trial& trial) {
  if (std::ranges::none_of(trial.findings, is_about_values)) return;
  const auto* const allowance = std::ranges::find(allowances, call, &Allowance::call);
  const bool allowed = allowance == allowances.end()
                           ? has_extreme_magnitudes(calls)
                           : fit_of(allowance->added_to(contract), *calls[trial.call()].problem,
                                    trial) != Fit::wrong;
  if (allowed) std::erase_if(trial.findings, is_about_values);
}

}  // namespace warpcheck
