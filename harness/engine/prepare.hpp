// Whether a case lies inside a contract, and what the contract then demands.
#pragma once

#include <variant>
#include <vector>

#include "model/case.hpp"
#include "model/expectation.hpp"
#include "worker/messages.hpp"

namespace warpcheck {

struct PreparedCall {
  Request request;
  Expectation expectation;
};

/// The case's calls, laid out; or why the contract does not cover one, or it cannot be judged.
std::variant<std::vector<PreparedCall>, Expectation> prepare(const Case& calls,
                                                             const Contract& contract);

}  // namespace warpcheck
