// The sweep of matrices that are drawn by rows.

#include <algorithm>

#include "generators/recipes.hpp"
#include "generators/rows.hpp"
#include "generators/values.hpp"

namespace warpcheck::by_rows {
namespace {

using Use = Recipe::Use;

struct Shape {
  int64_t n_var;
  int64_t n_eqn;

  bool square() const { return n_var == n_eqn; }
  bool small() const { return n_var <= 8 && n_eqn <= 8; }
  int64_t area() const { return n_var * n_eqn; }

  Recipe with(std::initializer_list<std::pair<const std::string, int64_t>> values,
              Use use = Use::plain) const {
    Recipe recipe{values, use};
    recipe.values.insert({{"n_var", n_var}, {"n_eqn", n_eqn}});
    return recipe;
  }
};

/// Every shape up to 8 x 8 and every square one. Of the rest: the extremes, and one for each size.
std::vector<Shape> shapes_of(const Contract& contract) {
  const Indices sizes = contract.block_sizes();
  std::vector<Shape> shapes;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    for (std::size_t j = 0; j < sizes.size(); ++j) {
      const Shape shape{sizes[i], sizes[j]};
      const bool sampled =
          (i + j + 1 == sizes.size() && i * j == 0) || j == (7 * i + 3) % sizes.size();
      if (shape.square() || (!contract.has("square_blocks") && (shape.small() || sampled))) {
        shapes.push_back(shape);
      }
    }
  }
  return shapes;
}

void add_each_shape(const Shape& shape, std::vector<Recipe>& recipes) {
  for (int64_t length = 0; length <= 8; ++length) {
    for (const int64_t data : {integers, reals}) {
      if (!shape.small() && length % 2 != data) continue;
      const int64_t rows = shape.small() && data == integers ? length + 2 : 2;
      recipes.push_back(shape.with(
          {{"rows", rows}, {"length", length}, {"map_length", length}, {"data", data}}, Use::map));
    }
  }
  // More rows than a block of 1024 threads holds, at one thread for each entry of y.
  recipes.push_back(shape.with(
      {{"rows", 1100 / shape.n_var + 3}, {"length", shape.small() ? 2 : 1}, {"pattern", uneven}},
      Use::map));
  // A path for one shape often has conditions of its own, such as alignment or beta = 0.
  for (int repeat = 0; repeat < (shape.square() && shape.small() ? 12 : 2); ++repeat) {
    recipes.push_back(shape.with({{"most_work", 4'000}}, Use::randomized));
  }

  if (shape.square() && (shape.small() || shape.n_var % 16 == 0)) {
    recipes.push_back(with_each_option(shape.with({{"rows", 3}, {"length", 3}})));
  }

  const bool every = shape.small() && (shape.square() || shape.area() <= 8);
  if (every) {
    recipes.push_back(shape.with({{"pattern", every_length}, {"length", 130}, {"data", integers}}));
  }
  const int64_t longest = shape.small() ? (shape.square() ? 1025 : 129) : shape.square() ? 17 : 9;
  recipes.push_back(
      shape.with({{"pattern", edge_lengths}, {"length", longest}, {"data", integers}}));
  recipes.back().with_options = shape.square() && shape.n_var <= 3;
}

/// A kernel may leave its usual path for rows that are far longer than the rest, and choose the
/// usual one by the mean. A read past the end of a row shows only in the last.
void add_long_rows(const Contract& contract, const Shape& shape, std::vector<Recipe>& recipes) {
  if (!shape.small() || (!shape.square() && shape.area() > 8)) return;
  const auto add = [&](int64_t pattern, int64_t rows, int64_t length, int64_t rest, bool options) {
    Recipe& recipe = recipes.emplace_back(shape.with(
        {{"pattern", pattern}, {"rows", rows}, {"length", length}, {"short_length", rest}}));
    recipe.values["one_based"] = options ? 1 : 0;
    if (options && contract.has("alpha_beta"))
      recipe.values.insert({{"alpha", other_factor}, {"beta", other_factor}});
  };
  add(one_long, 70, 300, 2, false);
  recipes.back().with_options = shape.square();
  add(one_long, 70, 300, 12, true);
  if (!shape.square()) return;
  add(edge_lengths, 200, 257, 1, true);
  if (shape.n_var == 1) add(edge_lengths, 200, 257, 12, true);
  // So few rows that a launch sized by them has a part of a thread block.
  add(one_long, 5, 260, 1, false);
  add(long_last, 11, 270, 1, true);
  add(long_last, 33, 280, 1, false);
  const int64_t longest = shape.n_var <= 2 ? 1'300 : 400;
  for (int64_t length = 290, turn = 0; length <= longest; length += length / 9, ++turn) {
    add(long_last, length / 3, length, shape.n_var == 1 && turn % 3 == 2 ? 12 : 1, turn % 2 == 0);
  }
}

void add_each_count(const Contract& contract, std::vector<Shape> shapes,
                    std::vector<Recipe>& recipes) {
  if (std::ranges::any_of(shapes, &Shape::small)) {
    std::erase_if(shapes, [](const Shape& shape) { return !shape.small(); });
  }
  Random random(0);
  const auto with_limit = [](Indices counts, Range range) {
    if (range.hi <= 100'000) counts.push_back(range.hi);
    return clamped(counts, range);
  };
  // Rows all of one length, for kernels that choose their method by the mean.
  for (const int64_t length : with_limit(boundary_counts(0, 1024), contract.limit("row_lengths"))) {
    const int64_t data = length % 3 == 0 ? reals : integers;
    recipes.push_back(random.pick(shapes).with({{"rows", 2}, {"length", length}, {"data", data}}));
  }
  for (const int64_t rows : with_limit(boundary_counts(1, 1024), contract.nonzero_limit("sizes"))) {
    recipes.push_back(random.pick(shapes).with({{"rows", rows}, {"length", 1}}));
    recipes.push_back(shapes[0].with({{"rows", rows}, {"length", 2}, {"data", integers}}));
    if (rows <= 130)
      recipes.push_back(random.pick(shapes).with({{"rows", rows}, {"length", 1}}, Use::randomized));
  }
}

/// Very large in one dimension at a time, or moderately in two.
void add_large(const std::vector<Shape>& shapes, bool halo, std::vector<Recipe>& recipes) {
  const Shape smallest = shapes[0];
  const Shape next = std::ranges::min(shapes, {}, [](const Shape& shape) {
    return shape.square() && shape.n_var > 1 ? shape.area() : Range::unlimited;
  });
  const auto add = [&](const Shape& shape, int64_t pattern, int64_t rows, int64_t length) {
    recipes.push_back(with_options(shape.with(
        {{"pattern", pattern}, {"rows", rows}, {"length", length}, {"data", integers}})));
  };
  add(next.area() <= 9 ? next : smallest, uneven, 80'021, 1);
  add(smallest, one_long, 3, 66'001);
  add(next, one_long, 4'100, 700);
  add(smallest, uniform, 2'101, smallest.area() <= 4 ? 40 : 4);
  // More outputs than a grid of 1024 blocks of 256 threads has threads.
  recipes.push_back(smallest.with(
      {{"pattern", mostly_empty}, {"rows", 263'000 / smallest.n_var}, {"length", 1}}));
  // Kernels that divide the blocks evenly among threads must step over empty rows.
  for (const int64_t run : {33, 129, 1'025, 2'100}) add(next, empty_runs, 3 * run + 8, 3);

  for (const Shape& shape : shapes) {
    if (!shape.square() || !shape.small()) continue;
    // More rows than a block of 1024 threads holds, at one thread for each block row.
    add(shape, uniform, 2'053, 1);
    if (halo) recipes.push_back(shape.with({{"rows", 40}, {"length", 4}, {"halo", 70'001}}));
  }
}

}  // namespace

std::vector<Recipe> sweep(const Contract& contract) {
  const std::vector<Shape> shapes = shapes_of(contract);
  std::vector<Recipe> recipes;
  for (const Shape& shape : shapes) {
    add_each_shape(shape, recipes);
    add_long_rows(contract, shape, recipes);
    if (!shape.square() || !(shape.small() || shape.n_var == shapes[0].n_var)) continue;
    add_extremes(shape.with({{"rows", 3}, {"length", 3}}), contract.exponent(80, 900),
                 Scaling::of_product, recipes);
  }
  add_each_count(contract, shapes, recipes);
  add_large(shapes, !contract.has("square_matrices"), recipes);
  for (Recipe& recipe : long_grids(contract, contract.limit("row_lengths").lo)) {
    recipe.values.insert({{"pattern", nearly_empty}, {"length", 1}, {"data", integers}});
    recipes.push_back(recipe);
  }
  // Matrices with no block take shortcuts, which must still honour beta.
  std::vector<Recipe> blank = {{{{"length", 0}}}};
  if (contract.has("empty_problems")) {
    blank.insert(
        blank.end(),
        {{{{"rows", 0}, {"columns", 0}}}, {{{"rows", 0}, {"columns", 2}}}, {{{"columns", 0}}}});
  }
  for (Recipe& recipe : blank) {
    recipes.push_back(recipe);
    recipe.use = Use::randomized;
    recipe.values.insert({{"pattern", uniform}, {"most_work", 1'000}});
    recipes.insert(recipes.end(), 8, recipe);
  }
  // Unused columns are the empty rows of a transpose.
  for (const int64_t margin : {1, 2, 40, 300})
    recipes.push_back(with_options(shapes[0].with({{"rows", 2 * margin + 4}, {"margin", margin}})));
  return recipes;
}

}  // namespace warpcheck::by_rows
