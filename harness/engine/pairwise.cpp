#include "engine/pairwise.hpp"

#include <numeric>
#include <set>
#include "model/random.hpp"

namespace warpcheck {
namespace {

/// A dimension and one of its values, by position.
using Choice = std::pair<std::size_t, std::size_t>;
using Pair = std::pair<Choice, Choice>;

Pair pair_of(Choice a, Choice b) { return {std::min(a, b), std::max(a, b)}; }

std::set<Pair> all_pairs(const std::vector<Dimension>& dimensions) {
  std::vector<Choice> choices;
  for (std::size_t d = 0; d < dimensions.size(); ++d) {
    for (std::size_t v = 0; v < dimensions[d].values.size(); ++v) choices.emplace_back(d, v);
  }
  std::set<Pair> pairs;
  for (const Choice& a : choices) {
    for (const Choice& b : choices) {
      if (a.first < b.first) pairs.emplace(a, b);
    }
  }
  return pairs;
}

}  // namespace

// Greedy: start from a pair that is still missing, and give each other dimension the value that
// brings the most missing pairs.
std::vector<Recipe> pairwise(const std::vector<Dimension>& dimensions) {
  std::set<Pair> missing = all_pairs(dimensions);
  std::vector<Recipe> recipes;
  Random random(0);
  while (!missing.empty()) {
    std::vector<Choice> row = {missing.begin()->first, missing.begin()->second};
    missing.erase(missing.begin());
    for (std::size_t d = 0; d < dimensions.size(); ++d) {
      if (d == row[0].first || d == row[1].first) continue;
      std::vector<std::size_t> values(dimensions[d].values.size());
      std::iota(values.begin(), values.end(), 0);
      random.shuffle(values.begin(), values.end());
      const Choice best{d, std::ranges::max(values, {}, [&](std::size_t v) {
                          return std::ranges::count_if(row, [&](Choice chosen) {
                            return missing.contains(pair_of(chosen, {d, v}));
                          });
                        })};
      for (const Choice& chosen : row) missing.erase(pair_of(chosen, best));
      row.push_back(best);
    }
    Recipe& recipe = recipes.emplace_back();
    for (const auto& [d, v] : row) recipe.values[dimensions[d].name] = dimensions[d].values[v];
  }
  return recipes;
}

}  // namespace warpcheck
