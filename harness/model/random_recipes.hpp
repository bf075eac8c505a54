#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include "model/recipe.hpp"

namespace rc {
template <class T>
class Gen;
}

namespace warpcheck {

/// RapidCheck keeps the state of a draw in globals.
std::mutex& rapidcheck_mutex();

/// Only the shape is drawn, and a "seed" for the data. Expanding that is many times faster than
/// drawing containers, and the shrinker works on the expanded problem, whose structure it knows.
rc::Gen<Recipe> recipes_of(const std::vector<Dimension>& dimensions);

/// Recipes that grow from small to large. The same seed gives the same recipes.
std::vector<Recipe> random_recipes(const std::vector<Dimension>& dimensions, std::uint64_t seed,
                                   int count);

}  // namespace warpcheck
