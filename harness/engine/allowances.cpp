#include "engine/allowances.hpp"

#include <fmt/core.h>

#include <cmath>

#include "engine/expect.hpp"
#include "engine/recipes.hpp"
#include "model/random_recipes.hpp"
#include "operands/scaling.hpp"

namespace warpcheck {
namespace {

constexpr Magnitudes ordinary{0x1p-16, 0x1p16};

struct Allowance {
  const char* call;
  const char* evidence;
  void (*add_to)(Contract& contract);
  /// It shows on much real data, and not only on some.
  bool pervasive = true;

  Contract added_to(Contract contract) const {
    add_to(contract);
    return contract;
  }
};

/// The narrowest first.
constexpr std::array<Allowance, 6> allowances = {{
    {"normwise()", "the result is accurate in norm",
     [](Contract& c) { c.features.insert("normwise"); }, false},
    {magnitudes_call, "it passes when magnitudes are near 1, as with a floor on pivots",
     [](Contract& c) { c.magnitudes = ordinary; }, false},
    {"rounds_to<float>()", "the error is within that of rounding to float",
     [](Contract& c) { c.features.insert("rounds_to<float>"); }},
    {"rounds_to<__half>()", "the error is within that of rounding to half",
     [](Contract& c) { c.features.insert("rounds_to<__half>"); }},
    {"rounds_to<__nv_bfloat16>()", "the error is within that of rounding to bfloat16",
     [](Contract& c) { c.features.insert("rounds_to<__nv_bfloat16>"); }},
    {"rounds_to(step)",
     "the error is within that of blocks stored in 8 bits, or a step of 1.0 / 127",
     [](Contract& c) { c.storage_step = 1.0 / 127; }},
}};

bool is_about_values(const Finding& finding) {
  return finding.kind == Kind::wrong_value || finding.kind == Kind::misrouted ||
         finding.kind == Kind::non_finite || finding.kind == Kind::refused;
}

enum class Fit { wrong, right, not_judged };

Fit fit_of(const Contract& contract, const Problem& problem, const Trial& trial) {
  const Expectation expectation = expectation_of(problem, contract);

  if (expectation.demand != Expectation::Demand::result) return Fit::not_judged;
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (!trial.output || trial.beyond_bounds || !std::ranges::all_of(*trial.output, is_finite))
    return Fit::wrong;
  return mismatch_of(problem, contract, expectation, *trial.output) ? Fit::wrong : Fit::right;
}

/// The subject, as if it made the call.
class Allowed {
 public:
  /// A fault that needs larger blocks than `largest_block` is another matter.
  Allowed(const Target& plain, const Allowance& allowance, int64_t largest_block)
      : plain_(plain), allowance_(allowance), subject_(plain.subject) {
    allowance.add_to(subject_.contract);
    const auto limit = subject_.contract.limits.find("block_sizes");
    if (limit != subject_.contract.limits.end())
      limit->second.hi = limit->second.clamp(largest_block);
  }

  /// A fault may need this very shape.
  bool passes_with_other_values(const Call& call) {
    constexpr int probes = 4;
    const Contract& contract = subject_.contract;
    Random random(0);
    for (int i = 0; i < probes; ++i) {
      const Problem other =
          plain_.operation.generator->redraw(call.problem, contract, Part::matrix, random);
      const Case probe{{.problem = scaled_into(other, contract.magnitudes.value_or(ordinary)),
                        .memory = call.memory}};
      if (std::ranges::any_of(runner_.run(fitted(probe, contract)).findings, is_about_values))
        return false;
    }
    return true;
  }

  bool passes_a_sample() {
    constexpr int probes = 80;
    // Rounding needs no structure to show. A fault in how rows depend on each other does.
    constexpr int64_t few_rows = 2;
    int needed = 0;
    int small = 0;
    int needed_by_small = 0;
    for (Recipe& recipe : random_recipes(all_dimensions(target_), 0, probes)) {
      recipe.values["sequence"] = single;
      recipe.values["most_work"] = 2'000;
      const Case probe = realize(target_, recipe);
      const Trial trial = runner_.run(probe);
      if (std::ranges::any_of(trial.findings, is_about_values)) return false;
      if (!trial.output) continue;
      const bool needs_it = fit_of(plain_.contract(), probe[0].problem, trial) == Fit::wrong;
      const bool is_small = probe[0].problem.extents().size <= few_rows;
      needed += needs_it;
      small += is_small;
      needed_by_small += needs_it && is_small;
    }
    return !allowance_.pervasive || (needed >= probes / 8 && (small < 8 || needed_by_small > 0));
  }

 private:
  const Target& plain_;
  const Allowance& allowance_;
  SubjectInfo subject_;
  Target target_{subject_, plain_.operation, plain_.device, plain_.options,
                 std::make_shared<Ledger>(plain_.ledger->suppressions())};
  Runner runner_{target_};
};

}  // namespace

bool has_extreme_magnitudes(const Case& calls) {
  return std::ranges::any_of(
      calls, [](const Call& call) { return !ordinary.covers(magnitudes_of(call.problem)); });
}

void Allowances::name_for(const Case& calls, Trial& trial) {
  if (std::ranges::none_of(trial.findings, is_about_values) || calls.back().problem.huge()) return;
  const Call& call = calls[trial.call()];
  const Extents extents = call.problem.extents();
  const int64_t largest_block = std::max<int64_t>({extents.n_var, extents.n_eqn, 3});
  const auto explains = [&](const Allowance& allowance) {
    // A narrow type has a narrow range too.
    const Fit fit = fit_of(allowance.added_to(target_.contract()), call.problem, trial);
    if (fit == Fit::wrong || (fit == Fit::not_judged && !has_extreme_magnitudes(calls)))
      return false;
    const auto [sample, is_new] = samples_.try_emplace({allowance.call, largest_block}, true);
    if (!sample->second) return false;
    Allowed allowed(target_, allowance, largest_block);
    if (is_new) sample->second = allowed.passes_a_sample();
    return sample->second && allowed.passes_with_other_values(call);
  };
  const auto* const allowance = std::ranges::find_if(allowances, explains);
  if (allowance == allowances.end()) return;
  for (Finding& finding : trial.findings) {
    if (!is_about_values(finding)) continue;
    finding.explained_by = allowance->call;
    finding.message +=
        fmt::format("\n{}; if that is by design, say .{}", allowance->evidence, allowance->call);
  }
}

void allow_for(const std::string& call, const Contract& contract, const Case& calls, Trial& trial) {
  if (std::ranges::none_of(trial.findings, is_about_values)) return;
  const Contract allowed =
      std::ranges::find(allowances, call, &Allowance::call)->added_to(contract);
  if (fit_of(allowed, calls[trial.call()].problem, trial) != Fit::wrong)
    std::erase_if(trial.findings, is_about_values);
}

}  // namespace warpcheck
