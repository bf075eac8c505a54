#include "generators/sizes.hpp"

#include <algorithm>
#include <bit>

#include "generators/recipes.hpp"
#include "generators/values.hpp"

namespace warpcheck::by_sizes {
namespace {

using Use = Recipe::Use;

/// Several counts may multiply.
constexpr int64_t most_work_unless_giant = 1'500'000;

void make_room_for_indices(Problem& problem, const Contract& contract) {
  const Operation& operation = problem.operation();
  const std::vector<const Operand*> counts = free_counts(operation);
  const auto is_free = [&](const std::string& size) {
    return std::ranges::count(counts, &operation[size]) > 0;
  };
  for (const Operand& array : operation.arrays) {
    if (!array.has("into") || array.has("of_matrix")) continue;
    const int64_t needed =
        array.has("distinct") ? problem.length(array) : std::min<int64_t>(problem.length(array), 1);
    int64_t& room = problem.sizes[array["into"]];
    if (room < needed && is_free(array["into"]))
      room = contract.nonzero_limit(operation[array["into"]].limit).clamp(needed + room);
    if (room < needed && is_free(array.extents[0]))
      problem.sizes[array.extents[0]] = room / problem.step(array, 0);
  }
}

}  // namespace

std::string dimension_of(const Operation& operation, const Operand& size) {
  const std::vector<std::string>& sides = operation.block_sizes;
  if (size.name == operation.lead) return "rows";
  if (!sides.empty() && size.name == sides[0]) return "n_var";
  return sides.size() > 1 && size.name == sides[1] ? "n_eqn" : "size of " + size.name;
}

std::vector<const Operand*> free_counts(const Operation& operation) {
  std::vector<const Operand*> counts;
  for (const Operand& size : operation.sizes) {
    const auto sets_it = [&](const Operand& a) {
      return a["columns"] == size.name ||
             (&a == operation.matrices.data() && a["rows"] == size.name);
    };
    if (size.kind != OperandKind::block_size && !size.is_implied() &&
        std::ranges::none_of(operation.matrices, sets_it))
      counts.push_back(&size);
  }
  return counts;
}

void draw_sides(Problem& problem, const Contract& contract, const Recipe& recipe) {
  const int64_t n_var = recipe.get("n_var", usual_block_size(contract));
  for (const std::string& side : problem.operation().block_sizes) {
    problem.sizes[side] =
        contract.has("square_blocks")
            ? n_var
            : recipe.get(dimension_of(problem.operation(), problem.operation()[side]), n_var);
  }
}

void draw_counts(Problem& problem, const Contract& contract, const Recipe& recipe) {
  const std::vector<const Operand*> counts = free_counts(problem.operation());
  if (counts.empty()) return;
  Random random(recipe.get("seed", 0));
  for (const Operand* const count : counts) {
    const int64_t wanted =
        recipe.get(dimension_of(problem.operation(), *count), random.integer(2, 6));
    problem.sizes[count->name] =
        wanted == 0 ? 0 : contract.nonzero_limit(count->limit).clamp(wanted);
  }
  const int64_t most = recipe.get(
      "most_work", recipe.use == Use::giant ? 4 * most_work_unless_giant : most_work_unless_giant);
  const auto size_of = [&](const Operand* count) { return problem.size(count->name); };
  while (problem.work() > most) {
    const Operand& largest = *std::ranges::max(counts, {}, size_of);
    int64_t& size = problem.sizes[largest.name];
    const int64_t halved = contract.nonzero_limit(largest.limit).clamp((size + 1) / 2);
    if (size <= 2 || std::exchange(size, halved) == halved) break;
  }
  if (contract.has("power_of_two_sizes")) {
    int64_t& lead = problem.sizes[problem.operation().lead];
    lead = static_cast<int64_t>(std::bit_floor(static_cast<std::uint64_t>(lead)));
  }
  make_room_for_indices(problem, contract);
}

void add_counts(const Operation& operation, const Contract& contract,
                std::vector<Recipe>& recipes) {
  Indices sides = contract.block_sizes();
  sides.resize(std::min<std::size_t>(sides.size(), 8));
  const std::vector<const Operand*> counts = free_counts(operation);
  Random random(0);
  for (const Operand* const count : counts) {
    const std::string dimension = dimension_of(operation, *count);
    const Range range = contract.nonzero_limit(count->limit);
    Indices values = boundary_counts(1, 4'096);
    if (range.hi <= 100'000) values.push_back(range.hi);
    for (const int64_t value : clamped(values, range)) {
      const bool on_map = dimension == "rows" && operation.block_sizes.empty();
      recipes.push_back(
          {{{dimension, value}, {"n_var", sides[0]}}, on_map ? Use::map : Use::plain});
      recipes.push_back(
          {{{dimension, value}, {"n_var", random.pick(sides)}, {"most_work", 8 * value + 4'000}},
           Use::randomized});
    }
    // Past a grid's second dimension, and past 1024 blocks of 256 threads.
    for (const int64_t value : {5'003, 66'003, 263'001})
      recipes.push_back(with_options({{{dimension, value}, {"n_var", sides[0]}}}));
    if (contract.has("empty_problems"))
      recipes.insert(recipes.end(), 4, {{{dimension, 0}}, Use::randomized});
  }
  for (const int64_t value : counts.size() > 1 ? Indices{33, 70, 300, 1'100, 20'001} : Indices{}) {
    Recipe& all_at_once = recipes.emplace_back(Recipe{{{"most_work", 200'000}}});
    for (const Operand* const count : counts)
      all_at_once.values[dimension_of(operation, *count)] = value;
    recipes.push_back({all_at_once.values, Use::randomized});
  }
}

std::vector<Recipe> sweep(const Operation& operation, const Contract& contract) {
  std::vector<Recipe> recipes;
  const Indices sides = contract.block_sizes();
  for (const int64_t n_var : sides) {
    for (const int64_t n_eqn : sides) {
      if (n_var != n_eqn && (contract.has("square_blocks") || std::max(n_var, n_eqn) > 8)) continue;
      const auto add = [&](int64_t count, int64_t data, Use use) -> Recipe& {
        Recipe& recipe = recipes.emplace_back(Recipe{
            {{"n_var", n_var}, {"n_eqn", n_eqn}, {"data", data}, {"most_work", 100'000}}, use});
        for (const Operand* const each : free_counts(operation))
          recipe.values[dimension_of(operation, *each)] = count;
        return recipe;
      };
      // The last is more than a block of 1024 threads holds, at one thread for each element.
      for (const int64_t count : {int64_t{1}, int64_t{2}, int64_t{7}, 1'100 / n_var + 3}) {
        for (const int64_t data : {integers, reals})
          add(count, data, operation.block_sizes.empty() ? Use::plain : Use::map);
      }
      if (n_var != n_eqn || n_var > 8) continue;
      add(9, reals, Use::plain).with_each_option = true;
      add(300, reals, Use::plain).with_each_option = n_var == sides[0];
      add_extremes(Recipe(add(3, reals, Use::plain)), contract.exponent(52, 480),
                   Scaling::of_product, recipes);
    }
  }
  for (const Operand* const count : free_counts(operation))
    recipes.push_back({{{dimension_of(operation, *count), (1 << 20) + 1},
                        {"n_var", sides[0]},
                        {"data", integers}},
                       Use::giant});
  return recipes;
}

}  // namespace warpcheck::by_sizes
