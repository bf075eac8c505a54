// SpGEMM, sparse addition, transposition and assembly.

#include <algorithm>

#include <warpcheck/reference/sparse_results.hpp>
#include <warpcheck/sparse_results.hpp>

#include "generators/rows.hpp"
#include "generators/values.hpp"
#include "operations/numbers.hpp"
#include "operations/operations.hpp"

namespace warpcheck {
namespace {

/// "overlap": how the two matrices relate.
enum Overlap : int64_t {
  by_chance,
  /// In a sum they have one pattern. In a product, so have all rows of the right one.
  total,
  /// And then terms cancel exactly.
  cancelling,
};

template <class Solve>
auto sparse(const Solve& solve) {
  return for_either_type([=](auto zero, const Problem& problem, reference::Precision precision) {
    auto [pattern, solution] = solve(zero, problem, precision);
    return Expectation{.solution = std::move(solution),
                       .outputs = {{.operand = problem.operation().results.data(),
                                    .pattern = std::move(pattern)}}};
  });
}

/// Kernels that sort or search a row take time in the square of its length, or of the rows.
void drop_largest(std::vector<Recipe>& recipes) {
  std::erase_if(recipes, [](const Recipe& recipe) {
    return recipe.get("rows", 0) > 100'000 || recipe.get("length", 0) > 5'000;
  });
  for (Recipe& recipe : recipes)
    recipe.with_options = recipe.with_options && recipe.get("rows", 0) < 5'000;
}

void add_relations(const Contract&, std::vector<Dimension>& dimensions) {
  dimensions.push_back({"overlap", {by_chance, total, cancelling}});
  dimensions.push_back({"halo of right", {0, 1, 40}});
}

void add_overlaps(const Contract& contract, std::vector<Recipe>& recipes) {
  drop_largest(recipes);
  for (const int64_t n_var : contract.block_sizes()) {
    for (const int64_t overlap : {total, cancelling}) {
      for (const int64_t length :
           n_var == contract.block_sizes()[0] ? Indices{2, 5, 33, 70, 300} : Indices{2, 5})
        recipes.push_back({{{"n_var", n_var},
                            {"rows", 3},
                            {"length", length},
                            {"overlap", overlap},
                            {"data", integers}}});
    }
  }
}

/// A row of the result is gathered in a hash table or a buffer, whose size is chosen by its length.
void add_full_tables(const Contract& contract, std::vector<Recipe>& recipes) {
  add_overlaps(contract, recipes);
  const auto add = [&](int64_t of_left, int64_t of_right, int64_t column_step) {
    recipes.push_back({{{"n_var", contract.block_sizes()[0]},
                        {"rows", 2},
                        {"length", of_left},
                        {"length of right", of_right},
                        {"pattern of right", by_rows::uniform},
                        {"halo of right", 4 * of_left * of_right},
                        {"column_step", column_step}}});
  };
  for (const int64_t length : boundary_counts(1, 2'048)) add(1, length, 1);
  for (const int64_t length : {3, 6, 9, 12, 17, 24, 35, 50, 70}) add(length, length, 1);
  // Columns that are all alike in their low bits meet in one slot.
  for (const int64_t step : {32, 1'024}) {
    for (const int64_t length : {2, 4, 6}) add(length, length, step);
  }
}

void add_long_merges(const Contract& contract, std::vector<Recipe>& recipes) {
  add_overlaps(contract, recipes);
  for (const int64_t of_right : {31, 33, 65, 130, 300, 1'100}) {
    for (const int64_t of_left : {int64_t{0}, int64_t{2}, of_right}) {
      recipes.push_back({{{"n_var", contract.block_sizes()[0]},
                          {"rows", 3},
                          {"length", of_left},
                          {"length of right", of_right},
                          {"halo", 3 * of_right}}});
    }
  }
}

void relate_factors(Problem& problem, Part, const Recipe& recipe, const Contract&, Random&) {
  const Operation& operation = problem.operation();
  BlockMatrix right = problem.matrix("right");
  const int64_t overlap = recipe.get("overlap", by_chance);
  if (overlap != by_chance && right.blocks() > 0) {
    const int64_t length = *std::ranges::upper_bound(right.row_ptr, 0);
    const Indices columns(right.col_ind.begin(), right.col_ind.begin() + length);
    const Vector values(right.values.begin(), right.values.begin() + length * right.block_area());
    right.col_ind.clear();
    right.values.clear();
    for (int64_t row = 0; row < right.block_rows(); ++row) {
      right.col_ind.insert(right.col_ind.end(), columns.begin(), columns.end());
      right.values.insert(right.values.end(), values.begin(), values.end());
      right.row_ptr[row + 1] = right.blocks();
    }
  }
  const int64_t step = recipe.get("column_step", 1);
  right.block_cols *= step;
  for (int64_t& column : right.col_ind) column *= step;
  const int64_t area = right.block_area();
  problem.set_matrix(operation["right"], std::move(right));

  Vector& left = problem.edit("left.values");
  for (int64_t i = 0; overlap == cancelling && i < std::ssize(left); ++i) {
    if (i / area % 2 == 1) left[i] = -left[i - area];
  }
}

void relate_terms(Problem& problem, Part, const Recipe& recipe, const Contract&, Random& random) {
  const int64_t overlap = recipe.get("overlap", by_chance);
  if (overlap == by_chance) return;
  BlockMatrix right = problem.matrix("left");
  for (int64_t k = 0; k < right.blocks(); ++k) {
    const double factor = overlap == cancelling && !random.one_in(3) ? -1 : 2;
    for (int64_t i = 0; i < right.block_area(); ++i)
      right.values[k * right.block_area() + i] *= factor;
  }
  problem.set_matrix(problem.operation()["right"], std::move(right));
}

void add_transposes(const Contract& contract, std::vector<Recipe>& recipes) {
  drop_largest(recipes);
  add_long_columns(contract, recipes);
}

/// Many triplets go to many rows, as they do in practice. Row times column then needs 33 bits once.
void add_triplet_orders(const Contract& contract, std::vector<Recipe>& recipes) {
  std::erase_if(recipes, [](const Recipe& recipe) {
    return recipe.get("size of block_cols", 0) > 100'000 || recipe.get("rows", 0) > 100'000 ||
           recipe.get("size of blocks", 0) > 100'000;
  });
  for (Recipe& recipe : recipes) {
    const int64_t triplets = recipe.get("size of blocks", 0);
    if (triplets > 1'100)
      recipe.values.insert({{"rows", triplets / 8}, {"size of block_cols", 50}});
  }
  const auto add = [&](int64_t rows, int64_t columns, int64_t triplets, int64_t order) {
    recipes.push_back({{{"n_var", contract.block_sizes()[0]},
                        {"rows", rows},
                        {"size of block_cols", columns},
                        {"size of blocks", triplets},
                        {"indices", order},
                        {"data", integers}}});
  };
  for (const int64_t order : {scattered_positions, rising, falling, crowded, inner}) {
    for (const int64_t size : {2, 40, 300, 2'100}) add(size, size, size, order);
    add(2, 700, 600, order);
  }
  add(70'001, 70'003, 300, scattered_positions);
}

}  // namespace

Operations sparse_result_operations() {
  using reference::Precision;
  constexpr int64_t most_work = 6'000;
  const auto spgemm = operation_of<SpgemmArguments<double, int>>(
      "spgemm", {add_relations, add_full_tables, relate_factors, most_work});
  spgemm->expect = sparse([]<class V>(V, const Problem& problem, Precision precision) {
    return multiply(matrix_of<V>(problem, "left"), matrix_of<V>(problem, "right"), precision);
  });

  const auto spadd = operation_of<SpaddArguments<double, int>>(
      "spadd", {add_relations, add_long_merges, relate_terms, most_work});
  spadd->expect = sparse([]<class V>(V, const Problem& problem, Precision precision) {
    return add(matrix_of<V>(problem, "left"), matrix_of<V>(problem, "right"), precision);
  });

  const auto transpose = operation_of<TransposeArguments<double, int>>(
      "transpose", {.cases = add_transposes, .most_work = most_work});
  transpose->expect = sparse([]<class V>(V, const Problem& problem, Precision precision) {
    return summed(transposed(matrix_of<V>(problem)), precision);
  });

  const auto assemble = operation_of<AssembleArguments<double, int>>(
      "assemble", {.cases = add_triplet_orders, .most_work = most_work});
  assemble->expect = sparse([]<class V>(V, const Problem& problem, Precision precision) {
    const Vector& rows = problem["row_ind"];
    const Vector& columns = problem["col_ind"];
    const int64_t side = problem.size("n_var");
    const reference::BlockMatrixOf<V> blocks{
        problem.size("block_cols"),      side, side, {}, {columns.begin(), columns.end()},
        numbers_of<V>(problem, "values")};
    return summed(from_triplets(problem.size("block_rows"), {rows.begin(), rows.end()}, blocks),
                  precision);
  });
  return {spgemm, spadd, transpose, assemble};
}

}  // namespace warpcheck
