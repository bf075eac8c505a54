#pragma once

#include <cstdint>
#include <vector>

#include "model/operation.hpp"

namespace warpcheck {

/// Recipes that grow from small to large, each with a "seed" for its data. The same seed gives the
/// same recipes.
std::vector<Recipe> random_recipes(const std::vector<Dimension>& dimensions, std::uint64_t seed,
                                   int count);

}  // namespace warpcheck
