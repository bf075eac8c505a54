// The cases of a check, in the order in which they run.
#pragma once

#include <functional>
#include <vector>

#include "engine/runner.hpp"

namespace warpcheck {

/// Made only when its turn comes, and alike every time.
struct PlannedCase {
  std::function<Case()> make;
  Recipe recipe;
};

using Plan = std::vector<PlannedCase>;

/// The operation's dimensions, and those of the way in which any problem is handed over.
std::vector<Dimension> all_dimensions(const Target& target);

/// The case that a recipe of those dimensions describes, fitted to the contract.
Case realize(const Target& target, const Recipe& recipe);

/// The sweep, which is the same on every run and goes from small to large, then the random cases.
Plan plan_check(const Target& target);

}  // namespace warpcheck
