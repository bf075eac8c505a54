#pragma once

#include <warpcheck/drawings.hpp>

#include "engine/trial.hpp"

namespace warpcheck {

/// The problem of a failing call, beside what was expected of it and what it gave.
Picture picture_of(const Problem& problem, const Trial& trial, Scalar type);

}  // namespace warpcheck
