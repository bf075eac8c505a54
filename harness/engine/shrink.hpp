// Makes a failing case smaller.
#pragma once

#include <functional>

#include "model/case.hpp"

namespace warpcheck {

enum class Attempt {
  still_fails,
  /// It passes, fails in another way, or lies outside the contract.
  lost,
  out_of_budget,
};

/// Delta debugging: first over the calls, then over where the arrays lie, then by each of the
/// operation's reductions, in coarse pieces before fine ones. Returns the last case that `attempt`
/// found failing.
Case shrink(Case failing, const std::function<Attempt(const Case&)>& attempt);

}  // namespace warpcheck
