// What a contract asks of a subject that is given a problem.
#pragma once

#include "model/operation.hpp"

namespace warpcheck {

/// With its outputs listed, its magnitudes checked and its unjudged systems counted.
Expectation expectation_of(const Problem& problem, const Contract& contract);

/// Says how the entries miss their bounds, if they do.
std::optional<std::string> mismatch_of(const Problem& problem, const Contract& contract,
                                       const Expectation& expected, const Vector& entries);

}  // namespace warpcheck
