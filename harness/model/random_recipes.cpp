#include "model/random_recipes.hpp"

#include <rapidcheck.h>

namespace warpcheck {
namespace {

/// The listed values stay likely at every size; a wide range opens up as the size grows.
rc::Gen<int64_t> generator(const Dimension& dimension) {
  auto listed = rc::gen::resize(rc::kNominalSize, rc::gen::elementOf(dimension.values));
  if (!dimension.wide) return listed;
  return rc::gen::oneOf(listed, rc::gen::inRange(dimension.wide->lo, dimension.wide->hi + 1));
}

}  // namespace

rc::Gen<Recipe> recipes_of(const std::vector<Dimension>& dimensions) {
  return rc::gen::exec([dimensions] {
    Recipe recipe;
    for (const Dimension& dimension : dimensions) {
      recipe.values[dimension.name] = *generator(dimension);
    }
    recipe.values["seed"] = *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<int64_t>());
    return recipe;
  });
}

std::mutex& rapidcheck_mutex() {
  static std::mutex mutex;
  return mutex;
}

std::vector<Recipe> random_recipes(const std::vector<Dimension>& dimensions, std::uint64_t seed,
                                   int count) {
  const std::scoped_lock lock(rapidcheck_mutex());
  const rc::Gen<Recipe> recipes = recipes_of(dimensions);
  rc::Random source(seed);
  std::vector<Recipe> drawn;
  drawn.reserve(count);
  for (int64_t i = 1; i <= count; ++i) {
    drawn.push_back(
        recipes(source.split(), static_cast<int>(rc::kNominalSize * i / count)).value());
  }
  return drawn;
}

}  // namespace warpcheck
