// The sweep of block ILU0.

#include "operations/common/block_recipes.hpp"
#include "operations/ilu0/generator.hpp"
#include "operations/ilu0/problem.hpp"

namespace warpcheck {
namespace ilu0_recipe {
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
                 {{{"n_var", n_var}, {"most_work", 2'000}}, Use::dressed});
  if (n_var > 8) return;

  add(chain, 2, Use::map);
  add(triangles, 9, Use::map);
  add(grid, 9, Use::plain);
  add(dense, 6, Use::plain);
  add(lower_only, 7, Use::plain);
  add(upper_only, 7, Use::plain);
  add(scattered, 14, Use::plain, 6);
  add(scattered, 40, Use::plain);
  add(long_row, 36, Use::plain, 34);
  // A level with more rows than a block of 1024 threads takes, at one thread for each unknown.
  add(wide, 3 * (1'030 / n_var + 1), Use::plain, 1);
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
  for (const int64_t rows : telling_counts(1, 1024)) {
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
    }
    add(sizes[0], 1, 0);
    add(sizes[0], 300, 277);
    if (fault == missing_diagonal) continue;
    add(sizes[0], 4, 2);
    recipes.back().values["sequence"] = by_update;
  }
}

class Ilu0 final : public Operation {
  std::string name() const override { return "ilu0"; }

  std::vector<std::string> arrays() const override {
    return {"row_ptr", "col_ind", "values", "rhs", "x"};
  }

  std::vector<Features> widest_features() const override {
    return {Features{"any_block_order", "any_index_base", "in_place_or_not", "unsorted_columns",
                     "relaxation", "refuses_missing_diagonal", "refuses_zero_pivot"}};
  }

  std::vector<Dimension> dimensions(const Contract& contract) const override {
    std::vector<Dimension> all = layout_dimensions(contract);
    all.push_back(block_size_dimension("n_var", contract));
    all.push_back({"rows", {1, 2, 5, 12}, Range{1, 80}});
    all.push_back({"length", {2, 4}, Range{1, 9}});
    all.push_back({"pattern",
                   {diagonal, chain, dense, grid, triangles, scattered, lower_only, upper_only,
                    long_row, wide}});
    all.push_back({"data", {mixed_signs, m_matrix, scaled, with_zeros}});
    all.push_back(layout_option("in_place", contract.choices("in_place", "in_place_or_not")));
    if (contract.has("relaxation")) all.push_back(option("relaxed", {0, 1}));
    return all;
  }

  std::vector<Recipe> sweep(const Contract& contract) const override {
    std::vector<Recipe> recipes;
    for (const int64_t n_var : contract.block_sizes()) add_each_size(n_var, recipes);
    add_each_count(contract.block_sizes(), recipes);
    add_faults(contract, block_size_dimension("n_var", contract).values, recipes);
    if (contract.has("empty_problems"))
      recipes.insert(recipes.end(), 4, {{{"rows", 0}}, Use::dressed});
    return recipes;
  }

  /// With blocks near 8 x 8, which keep the rows few.
  std::vector<Recipe> huge_sweep(const Contract& contract) const override {
    const int64_t size = std::ranges::min(contract.block_sizes(), {},
                                          [](int64_t each) { return std::abs(each - 8); });
    return {{{{"n_var", size}, {"leading_rows", (int64_t{1} << 31) / (size * size) + 1}}}};
  }

  int64_t work(const Contract& contract, const Recipe& recipe) const override {
    return ilu0_recipe::work(contract, recipe);
  }

  ProblemPtr expand(const Contract& contract, const Recipe& recipe, Random& random) const override {
    return ilu0_recipe::expand(contract, recipe, random);
  }

  std::string describe_map(const Contract&, const std::vector<Sample>& samples) const override {
    return describe_block_map(samples, "");
  }

  ProblemPtr read(FieldReader& fields) const override { return Ilu0Problem::read(fields); }

  ProblemPtr from_matrix(const Contract&, const BlockMatrix& matrix,
                         const std::optional<Vector>& rhs, Random& random,
                         std::string& why_not) const override {
    if (matrix.n_var != matrix.n_eqn || matrix.block_rows() != matrix.block_cols) {
      why_not = "ILU0 needs a square matrix of square blocks";
      return nullptr;
    }
    auto problem = std::make_shared<Ilu0Problem>();
    problem->a = matrix;
    problem->rhs = rhs ? *rhs : near_ones(matrix.block_rows() * matrix.n_var, random);
    return problem;
  }
};

}  // namespace
}  // namespace ilu0_recipe

const Operation& ilu0_operation() {
  static const ilu0_recipe::Ilu0 operation;
  return operation;
}

}  // namespace warpcheck
