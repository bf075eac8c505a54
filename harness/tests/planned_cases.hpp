// Contracts and their cases, for tests that run no subject.
#pragma once

#include "cases/case_file.hpp"
#include "engine/expect.hpp"
#include "engine/plan.hpp"
#include "operands/description.hpp"
#include "operands/matrices.hpp"

namespace warpcheck {

inline const Operation& built_in(const std::string& name) {
  return *operation_named(name, built_in_operations());
}

inline Contract contract_of(const std::string& operation, Features features = {}) {
  Contract contract{.operation = operation, .features = std::move(features)};
  if (operation == "tridiagonal") contract.limits["sizes"] = {1, 4097};
  if (operation != "tridiagonal") contract.limits["block_sizes"] = {1, 8};
  return contract;
}

inline std::vector<Case> cases_of(const Contract& contract,
                                  const Options& options = {.random_cases = 0}) {
  const SubjectInfo subject{"subject", contract};
  const Target target{subject, built_in(contract.operation), Device::sim, options};
  std::vector<Case> cases;
  for (const PlannedCase& planned : plan_check(target)) cases.push_back(planned.make());
  return cases;
}

/// Given as the fields of a case file.
inline Problem problem_of(const std::string& operation, const std::string& fields) {
  const std::string text =
      R"({"format": 1, "cases": [{"operation": ")" + operation + "\", " + fields + "}]}";
  return parse_case_file(text, "").cases.at(0).calls.at(0).problem;
}

}  // namespace warpcheck
