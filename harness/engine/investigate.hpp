// From a failure as it was seen to the smallest case that shows it, explained.
#pragma once

#include "engine/search.hpp"

namespace warpcheck {

/// A case whose last call fails, and how.
struct Counterexample {
  Case calls;
  Trial trial;
  bool intermittent = false;
};

/// The case as it was seen, up to the failing call.
Counterexample counterexample_of(const Plan& plan, const FoundFailure& found);

/// Whether a smaller case that fails in the same way may stand for the failure.
using Acceptance = std::function<bool(const Case&, const Trial&)>;

/// Confirms the failure in a fresh worker, with earlier calls if it needs them, moves it to the
/// smallest blocks that show it, shrinks it and confirms it again. `counterexample` is improved in
/// place, and so is of use after an interrupt too.
void investigate(const Target& target, const Plan& plan, const FoundFailure& found,
                 Counterexample& counterexample, const Acceptance& accepts);

}  // namespace warpcheck
