#include "mutation/conventional.hpp"

#include <cmath>

namespace warpcheck {

Plan plan_conventional(const Target& target) {
  constexpr std::size_t sizes = 5;
  Plan plan;
  for (std::size_t i = 0; i < sizes; ++i) {
    Recipe recipe{{{"seed", i}}};
    for (const auto& dimension : target.operation.generator->dimensions(target.contract())) {
      const std::vector<int64_t>& values = dimension.values;
      if (dimension.wide)
        recipe.values[dimension.name] = values[(i + 1) * (values.size() - 1) / sizes];
    }
    plan.push_back({[&target, recipe] { return realize(target, recipe); }, recipe});
  }
  return plan;
}

bool fails_conventionally(const Trial& trial, const Contract& contract) {
  if (!trial.failed()) return false;
  if (!trial.output || trial.kinds().contains(Kind::cuda_error)) return true;
  long double error = 0;
  long double size = 0;
  for (std::size_t i = 0; i < trial.output->size(); ++i) {
    const long double expected = trial.expectation.solution.value[i];
    error += std::pow((*trial.output)[i] - expected, 2);
    size += expected * expected;
  }
  const double tolerance = contract.value == Scalar::f32 ? 1e-4 : 1e-10;
  return !(std::sqrt(error) <= tolerance * std::sqrt(size));
}

}  // namespace warpcheck
