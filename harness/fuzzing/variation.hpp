// New cases for the fuzzer: drawn at random, or made from one that reached something.
#pragma once

#include <warpcheck/protocol/coverage.hpp>

#include "engine/plan.hpp"

namespace warpcheck {

/// A case, the recipe that makes it, or both.
struct Input {
  Case calls;
  std::optional<Recipe> recipe;
};

/// What comes of these may lie outside the contract, and then does not run. Each gives nothing if
/// its draw leads nowhere.
class Variation {
 public:
  explicit Variation(const Target& target) : target_(target), dimensions_(all_dimensions(target)) {}

  std::optional<Input> draw(Random& random) const;
  std::optional<Input> vary(const Input& parent, Random& random) const;
  /// Tries to make the operands of a comparison meet, or pass each other.
  std::optional<Input> steer(const Input& parent, const protocol::NearMiss& miss,
                             Random& random) const;

  /// The case of an input that may have kept only its recipe.
  Case calls_of(const Input& input) const;

 private:
  /// Halves sizes other than `kept` until the work is within the limit.
  std::optional<Input> finish(Recipe recipe, int64_t most_work, const Dimension* kept,
                              Random& random) const;
  std::optional<Input> edit(const Input& parent, const protocol::NearMiss* miss,
                            Random& random) const;

  const Target& target_;
  std::vector<Dimension> dimensions_;
};

}  // namespace warpcheck
