// Contracts and their cases, for tests that run no subject.
#pragma once

#include "engine/plan.hpp"

namespace warpcheck {

inline Contract contract_of(const std::string& operation, Features features = {}) {
  Contract contract{.operation = operation, .features = std::move(features)};
  if (operation == "tridiagonal") contract.limits["sizes"] = {1, 4097};
  if (operation != "tridiagonal") contract.limits["block_sizes"] = {1, 8};
  return contract;
}

inline std::vector<Case> cases_of(const Contract& contract,
                                  const Options& options = {.random_cases = 0}) {
  const SubjectInfo subject{"subject", contract};
  const Target target{subject, *operation_named(contract.operation), Device::sim, options};
  std::vector<Case> cases;
  for (const PlannedCase& planned : plan_check(target)) cases.push_back(planned.make());
  return cases;
}

template <class P>
const P& first_problem(const Case& calls) {
  return dynamic_cast<const P&>(*calls.front().problem);
}

}  // namespace warpcheck
