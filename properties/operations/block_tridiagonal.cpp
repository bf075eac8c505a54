#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include <warpcheck/reference/preconditioner.hpp>
#include <warpcheck/tridiagonal.hpp>

#include "generators/graphs.hpp"
#include "generators/recipes.hpp"
#include "operations/numbers.hpp"
#include "operations/operations.hpp"

namespace warpcheck {
namespace {

/// "matrix" is one of by_graph's "data", or this: rows so weakly dominant that far ones still touch
/// each other, as they must for a missing last step of a reduction to show.
constexpr int64_t far_reaching = 100;

constexpr std::array diagonals = {"lower", "diag", "upper"};

/// Calls `visit(row, column, diagonal)` for each block of the one matrix that the systems make.
template <class Visit>
void for_each_block(const Problem& problem, const Visit& visit) {
  const int64_t n = problem.size("n");
  for (int64_t row = 0; row < n * problem.size("batch"); ++row) {
    for (int64_t side = row % n > 0 ? 0 : 1; side < (row % n < n - 1 ? 3 : 2); ++side)
      visit(row, row + side - 1, side);
  }
}

template <class V>
reference::BlockMatrixOf<V> as_matrix(const Problem& problem) {
  const int64_t side = problem.size("n_var");
  reference::BlockMatrixOf<V> a{problem.size("n") * problem.size("batch"), side, side};
  a.row_ptr.resize(a.block_cols + 1);
  const std::array arrays = {numbers_of<V>(problem, "lower"), numbers_of<V>(problem, "diag"),
                             numbers_of<V>(problem, "upper")};
  for_each_block(problem, [&](int64_t row, int64_t column, int64_t diagonal) {
    const V* const block = &arrays[diagonal][row * a.block_area()];
    a.col_ind.push_back(column);
    a.values.insert(a.values.end(), block, block + a.block_area());
    a.row_ptr[row + 1] = a.blocks();
  });
  return a;
}

Expectation expect(const Problem& problem, const Contract& contract) {
  const int64_t n = problem.size("n");
  if (contract.has("power_of_two_sizes") && (n & (n - 1)) != 0)
    return Expectation::outside(fmt::format("it does not take n = {}", n));
  const bool complex = problem.operation().complex;
  auto solution = solve_block_tridiagonal(
      complex ? real_form(as_matrix<Complex>(problem), numbers_of<Complex>(problem, "rhs"), 1)
              : reference::PreconditionerProblem{as_matrix<double>(problem), problem["rhs"]},
      contract.precision());
  if (!solution) return Expectation::outside("the matrix may need pivoting");
  return {.solution = complex ? with_complex_bounds(std::move(*solution)) : std::move(*solution)};
}

/// An upwind scheme: most of each row's weight lies before the diagonal.
void make_far_reaching(BlockMatrix& a, const Contract& contract, Random& random) {
  const double coupling = contract.precision().unit_roundoff < 0x1p-30 ? 0.9995 : 0.97;
  const auto side = static_cast<double>(a.n_var);
  for (int64_t row = 0; row < a.block_rows(); ++row) {
    for (int64_t k = a.row_ptr[row] * a.block_area(); k < a.row_ptr[row + 1] * a.block_area();
         ++k) {
      const int64_t column = a.col_ind[k / a.block_area()];
      const double weight =
          coupling * (column < row ? 0.875 : 0.125) * (1 - random.real(0, 1 - coupling));
      a.values[k] = column != row                             ? -weight / side
                    : k % a.block_area() % (a.n_var + 1) == 0 ? 1
                                                              : 0;
    }
  }
}

void draw_systems(Problem& problem, Part part, const Recipe& recipe, const Contract& contract,
                  Random& random) {
  if (part == Part::vectors) return;
  const int64_t data = recipe.get("matrix", by_graph::mixed_signs);
  by_graph::System system{as_matrix<double>(problem), {&problem.edit("rhs")}};
  by_graph::draw_system(system, data, contract, random);
  if (data == far_reaching) make_far_reaching(system.a, contract, random);
  const int64_t area = system.a.block_area();
  const double* block = system.a.values.data();
  for_each_block(problem, [&](int64_t row, int64_t, int64_t diagonal) {
    std::copy_n(block, area, &problem.edit(diagonals[diagonal])[row * area]);
    block += area;
  });
}

void add_matrices(const Contract& contract, std::vector<Dimension>& dimensions) {
  using namespace by_graph;
  std::erase_if(dimensions, [](const Dimension& each) { return each.name == "data"; });
  dimensions.push_back(
      {"matrix", {mixed_signs, m_matrix, scaled, with_zeros, graded, far_reaching}});
  if (contract.has("pivots_in_blocks")) dimensions.back().values.push_back(exchanged);
}

void add_systems(const Contract& contract, std::vector<Recipe>& recipes) {
  const Indices sides = contract.block_sizes();
  std::erase_if(recipes, [](const Recipe& recipe) {
    const bool large_blocks = recipe.get("n_var", 1) > 8 && recipe.get("rows", 0) > 2;
    return large_blocks || recipe.get("size of batch", 0) > 100'000 ||
           recipe.get("rows", 0) > 100'000 || recipe.values.contains("vector_exponent") ||
           recipe.values.contains("zero_vectors");
  });
  for (Recipe& recipe : recipes) {
    if (recipe.use == Recipe::Use::randomized) continue;
    if (recipe.get("data", 1) == 0 || !recipe.values.contains("data"))
      recipe.values["matrix"] = far_reaching;
    if (recipe.get("rows", 0) > 100) recipe.values["size of batch"] = 2;
    if (recipe.get("size of batch", 0) > 100) recipe.values["rows"] = 2;
  }
  for (const int64_t n_var : sides) {
    if (n_var > 8 && n_var != sides[0]) break;
    const auto systems = [&](int64_t n, int64_t batch, int64_t matrix) {
      return Recipe{{{"n_var", n_var}, {"rows", n}, {"size of batch", batch}, {"matrix", matrix}}};
    };
    for (const int64_t n : {3, 4, 5, 8, 16, 17, 32, 33})
      recipes.push_back(systems(n, 2, far_reaching));
    // More systems than a thread block takes, at one thread for each unknown of a block.
    recipes.push_back(with_options(systems(2, 300 / n_var + 1, by_graph::mixed_signs)));
    recipes.push_back(systems(3, 2, by_graph::graded));
    if (contract.has("pivots_in_blocks")) recipes.push_back(systems(5, 8, by_graph::exchanged));
    const auto factors = static_cast<int>(std::min<int64_t>(n_var, 8));
    add_extremes(systems(3, 2, by_graph::mixed_signs),
                 contract.exponent(std::min(48, 96 / factors), std::min(480, 900 / factors)),
                 Scaling::of_solver, recipes);
  }
}

}  // namespace

OperationPtr block_tridiagonal_operation() {
  const auto operation = operation_of<BlockTridiagonalArguments<double>>(
      "block_tridiagonal", {add_matrices, add_systems, draw_systems});
  operation->expect = expect;
  operation->as_matrix = as_matrix<double>;
  operation->widest_call = "pivots_in_blocks";
  return operation;
}

}  // namespace warpcheck
