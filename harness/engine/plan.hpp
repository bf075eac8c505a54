// The cases of a check, in the order in which they run.
#pragma once

#include <functional>
#include <vector>

#include "engine/recipes.hpp"

namespace warpcheck {

/// Made only when its turn comes, and alike every time.
struct PlannedCase {
  std::function<Case()> make;
  Recipe recipe;
};

using Plan = std::vector<PlannedCase>;

/// The sweep, which is the same on every run and goes from small to large, then the random cases.
Plan plan_check(const Target& target);

}  // namespace warpcheck
