// From a recipe to a case: its problem, the way in which that is handed over, and later calls.
#pragma once

#include "engine/runner.hpp"

namespace warpcheck {

/// The "most_work" of a case that is one of many, or has many calls.
inline constexpr int64_t most_pairwise_work = 3'000;

/// Values of the dimension "liberties", which has a bit for each.
enum Liberties : int64_t { none = 0, shuffled_blocks = 1, divergent_lanes = 2, stale_loads = 4 };

/// The name of a dimension.
inline std::string memory_of(const std::string& array) { return "memory of " + array; }

/// The operation's dimensions, and those of the way in which any problem is handed over.
std::vector<Dimension> all_dimensions(const Target& target);

/// With a value for each dimension that it does not name.
Recipe randomized(Recipe recipe, const std::vector<Dimension>& dimensions, Random& random);

enum class Size { least, largest };
Recipe sized(Recipe recipe, const std::vector<Dimension>& dimensions, Size size);

/// The case that a recipe of those dimensions describes, fitted to the contract.
Case realize(const Target& target, const Recipe& recipe);

}  // namespace warpcheck
