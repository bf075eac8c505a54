// SpMV, its transposed form, and SpMM.

#include <warpcheck/reference/products.hpp>
#include <warpcheck/reference/sparse_results.hpp>
#include <warpcheck/spmm.hpp>

#include "generators/rows.hpp"
#include "generators/values.hpp"
#include "operations/numbers.hpp"
#include "operations/operations.hpp"

namespace warpcheck {
namespace {

auto product(bool of_transpose) {
  return for_either_type([=]<class V>(V, const Problem& problem, reference::Precision precision) {
    const reference::ProductOf<V> product{
        of_transpose ? transposed(matrix_of<V>(problem)) : matrix_of<V>(problem),
        numbers_of<V>(problem, "x"),
        numbers_of<V>(problem, "y"),
        scalar_of<V>(problem, "alpha"),
        scalar_of<V>(problem, "beta"),
        problem.size("columns")};
    return Expectation{.solution = solve(product, precision)};
  });
}

struct TransposedArguments : SpmvArguments<double, int> {
  void declare(Operands& operands) { SpmvArguments::declare(operands, true); }
};

/// Kernels take columns in tiles, and may have one for each block size and each width of a tile.
void add_column_tiles(const Contract& contract, std::vector<Recipe>& recipes) {
  std::erase_if(recipes,
                [](const Recipe& recipe) { return recipe.get("size of columns", 0) > 100'000; });
  for (Recipe& recipe : recipes) {
    if (recipe.use != Recipe::Use::randomized &&
        recipe.get("rows", 0) + recipe.get("length", 0) > 100)
      recipe.values.try_emplace("size of columns", 2);
  }
  for (const int64_t n_var : contract.block_sizes()) {
    for (const int64_t columns :
         n_var <= 8 ? Indices{1, 2, 3, 4, 5, 8, 9, 16, 17, 33} : Indices{9}) {
      const Recipe plain{
          {{"n_var", n_var}, {"size of columns", columns}, {"rows", 3}, {"length", 3}}};
      recipes.push_back(with_options(plain));
      if (columns == 4 || columns == 8) recipes.push_back(with_each_option(plain));
    }
  }
  // More outputs than a grid of 1024 blocks of 1024 threads has, with neither side long.
  recipes.push_back({{{"n_var", contract.block_sizes()[0]},
                      {"rows", 1'031 / contract.block_sizes()[0] + 1},
                      {"size of columns", 1'025},
                      {"length", 1},
                      {"data", integers}},
                     Recipe::Use::giant});
}

}  // namespace

void add_long_columns(const Contract& contract, std::vector<Recipe>& recipes) {
  for (const int64_t n_var : contract.block_sizes()) {
    if (n_var > 8) break;
    for (const int64_t rows :
         n_var == contract.block_sizes()[0] ? Indices{33, 65, 257, 1'025, 2'100} : Indices{70})
      recipes.push_back({{{"n_var", n_var},
                          {"rows", rows},
                          {"length", 2},
                          {"pattern", by_rows::first_column},
                          {"data", integers}}});
  }
}

Operations product_operations() {
  const auto spmv = operation_of<SpmvArguments<double, int>>("spmv");
  spmv->expect = product(false);
  spmv->diagnose = diagnose_spmv;
  spmv->filler = {"leading_rows", {"block_rows", "block_cols"}, {{"x", 1}}};

  const auto of_transpose = operation_of<TransposedArguments>(
      "transposed_spmv", {.cases = add_long_columns, .most_work = 40'000});
  of_transpose->expect = product(true);

  const auto spmm = operation_of<SpmmArguments<double, int>>(
      "spmm", {.cases = add_column_tiles, .most_work = 20'000});
  spmm->expect = product(false);
  return {spmv, of_transpose, spmm};
}

}  // namespace warpcheck
