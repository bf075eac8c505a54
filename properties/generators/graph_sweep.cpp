// The sweep of matrices that are drawn as graphs.

#include <algorithm>
#include <span>

#include "generators/graphs.hpp"
#include "generators/recipes.hpp"

namespace warpcheck::by_graph {
namespace {

using Use = Recipe::Use;

void add_each_size(int64_t n_var, std::vector<Recipe>& recipes) {
  const auto add = [&](int64_t pattern, int64_t rows, Use use, int64_t length = 3) {
    recipes.push_back(
        {{{"n_var", n_var}, {"pattern", pattern}, {"rows", rows}, {"length", length}}, use});
  };
  add(diagonal, 1, Use::map);
  add(dense, 3, Use::map);
  add(scattered, 5, Use::map);
  recipes.insert(recipes.end(), n_var <= 8 ? 6 : 1,
                 {{{"n_var", n_var}, {"most_work", 2'000}}, Use::randomized});
  // Beyond 8 one code usually serves all sizes, with several rows in a warp up to 16.
  if (n_var <= 12) add(red_black, n_var <= 8 ? 24 : 12, Use::plain, 5);
  if (n_var > 8) return;

  add(chain, 2, Use::map);
  add(triangles, 9, Use::map);
  add(grid, 9, Use::plain);
  add(dense, 6, Use::plain);
  add(dense, 3, Use::plain);
  recipes.back().with_each_option = true;
  add(lower_only, 7, Use::map);
  add(upper_only, 7, Use::map);
  add(scattered, 14, Use::plain, 6);
  add(scattered, 40, Use::plain);
  add(long_row, 36, Use::plain, 34);
  // A level with more rows than a block of 1024 threads takes, at one thread for each unknown.
  add(wide, 3 * (1'030 / n_var + 1), Use::plain, 1);
}

void add_each_kind_of_block(const Contract& contract, int64_t n_var, std::vector<Recipe>& recipes) {
  const Recipe plain{{{"n_var", n_var}, {"pattern", dense}, {"rows", 2}}};
  const auto add = [&](int64_t data, int64_t pattern, int64_t rows, int64_t sequence = single) {
    recipes.push_back({{{"n_var", n_var},
                        {"pattern", pattern},
                        {"rows", rows},
                        {"data", data},
                        {"sequence", sequence}}});
  };
  if (n_var > 1 && contract.has("pivots_in_blocks")) {
    add(exchanged, diagonal, n_var <= 8 ? 40 : 3);
    add(exchanged, dense, 2, by_update);
  }
  const bool usual = n_var <= 8 || n_var == contract.block_sizes().front();
  if (n_var > 1 && (usual || n_var % 8 <= 1)) add(graded, chain, 2);
  if (!usual) return;
  if (n_var > 1) add(graded, dense, 3);
  // As far as the product of two entries stays in range, and the determinant of a small block.
  const auto factors = static_cast<int>(std::min<int64_t>(n_var, 8));
  const int exponent = contract.exponent(factors <= 4 ? std::min(52, 96 / factors) : 52,
                                         std::min(480, 900 / factors));
  add_extremes(plain, exponent, Scaling::of_solver, recipes);
}

void add_each_count(Indices sizes, std::vector<Recipe>& recipes) {
  sizes.resize(std::min<std::size_t>(sizes.size(), 4));
  const auto add = [&](int64_t n_var, int64_t pattern, int64_t rows, int64_t length = 3) {
    recipes.push_back(
        {{{"n_var", n_var}, {"pattern", pattern}, {"rows", rows}, {"length", length}}});
  };
  Random random(0);
  for (int64_t length = 1; length <= 65; ++length) {
    add(random.pick(sizes), long_row, length + 1, length);
  }
  for (int repeat = 0; repeat < 6; ++repeat) add(sizes[0], long_row, 70, 65);
  for (const int64_t rows : boundary_counts(1, 1024)) {
    add(rows <= 130 ? random.pick(sizes) : sizes[0],
        random.pick(Indices{diagonal, wide, scattered}), rows, 2);
  }
  for (const int64_t depth : {31, 33, 64, 65, 129, 257, 300}) add(random.pick(sizes), chain, depth);
  const std::size_t first_large = recipes.size();
  add(sizes[0], chain, 300);
  add(sizes[0], dense, sizes[0] == 1 ? 70 : 35);
  add(sizes[0], triangles, sizes[0] <= 2 ? 2'500 : 400);
  add(sizes[0], wide, int64_t{3} * 1'100);
  for (const int64_t length : {129, 257, 1'025}) add(sizes[0], long_row, length + 1, length);
  for (Recipe& recipe : std::span(recipes).subspan(first_large)) recipe.with_options = true;
  add(sizes[0], wide, 6'200, 1);
  // More rows that wait for later ones than a card has warps, which blocks in the wrong order hang
  // on.
  add(sizes[0], wide, 20'001, 2);
  add(sizes[0], diagonal, 66'003);
}

void add_faults(const Contract& contract, const Indices& sizes, std::vector<Recipe>& recipes) {
  Indices faults;
  if (contract.has("refuses_missing_diagonal")) faults.push_back(missing_diagonal);
  if (contract.has("refuses_zero_pivot"))
    faults.insert(faults.end(), {singular_block, cancelled_block});
  for (const int64_t fault : faults) {
    const auto add = [&](int64_t n_var, int64_t rows, int64_t row) {
      recipes.push_back({{{"n_var", n_var},
                          {"pattern", chain},
                          {"rows", rows},
                          {"fault", fault},
                          {"fault_row", row}}});
    };
    for (const int64_t n_var : sizes) {
      for (const int64_t row : {0, 2, 3}) add(n_var, 4, row);
      if (fault == cancelled_block) continue;
      // Two rows that nothing orders, and that both report.
      add(n_var, 4, 1);
      recipes.back().values["pattern"] = diagonal;
      recipes.back().values["second_fault_row"] = 3;
    }
    add(sizes[0], 1, 0);
    add(sizes[0], 300, 277);
    if (contract.has("any_index_base")) {
      add(sizes[0], 300, 277);
      recipes.back().values["one_based"] = 1;
    }
    if (fault == missing_diagonal) continue;
    add(sizes[0], 4, 2);
    recipes.back().values["sequence"] = by_update;
  }
}

}  // namespace

std::vector<Recipe> sweep(const Contract& contract) {
  std::vector<Recipe> recipes;
  for (const int64_t n_var : contract.block_sizes()) {
    add_each_size(n_var, recipes);
    add_each_kind_of_block(contract, n_var, recipes);
  }
  for (Recipe& recipe : long_grids(contract, contract.nonzero_limit("row_lengths").lo)) {
    recipe.values["pattern"] = diagonal;
    recipes.push_back(recipe);
  }
  add_each_count(contract.block_sizes(), recipes);
  add_faults(contract, block_size_dimension("n_var", contract).values, recipes);
  if (contract.has("empty_problems"))
    recipes.insert(recipes.end(), 4, {{{"rows", 0}}, Use::randomized});
  return recipes;
}

}  // namespace warpcheck::by_graph
