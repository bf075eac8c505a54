// Whether a case lies inside a contract, and what the contract then demands.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "model/case.hpp"
#include "worker/messages.hpp"

namespace warpcheck {

struct PreparedCall {
  Request request;
  Expectation expectation;
};

/// The case's calls, laid out; or the reason why the contract does not cover it.
std::variant<std::vector<PreparedCall>, std::string> prepare(const Case& calls,
                                                             const Contract& contract);

}  // namespace warpcheck
