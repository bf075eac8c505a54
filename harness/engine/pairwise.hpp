#pragma once

#include <vector>

#include "model/recipe.hpp"

namespace warpcheck {

/// Recipes in which every value of every dimension meets every value of every other. Always the
/// same ones, and not many more than the two longest dimensions need.
std::vector<Recipe> pairwise(const std::vector<Dimension>& dimensions);

}  // namespace warpcheck
