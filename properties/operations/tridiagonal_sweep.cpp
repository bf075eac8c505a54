// The sweep of batched tridiagonal solves.

#include "generators/recipes.hpp"
#include "operations/tridiagonal.hpp"

namespace warpcheck::tridiagonal_recipe {
namespace {

using Use = Recipe::Use;

/// A contract may name any limit; the sweep goes this far.
constexpr int64_t longest_swept = (int64_t{1} << 20) + 1;

Indices sizes_to_sweep(const Contract& contract) {
  Range range = contract.nonzero_limit("sizes");
  range.hi = std::max(range.lo, std::min(range.hi, longest_swept));
  Indices sizes = boundary_counts(1, range.hi + 1);
  // Between the powers of two: odd, even, and a multiple of the warp.
  sizes.insert(sizes.end(), {177, 192, 300, 384, 500, 777, 1000, 1536, 3001, range.hi});
  for (int64_t& n : sizes) n = sizes_of(contract, {{{"n", range.clamp(n)}}}).first;
  return clamped(sizes, range);
}

void add_each_size(const Contract& contract, std::vector<Recipe>& recipes) {
  const Indices matrices = matrices_of(contract);
  std::size_t turn = 0;
  for (const int64_t n : sizes_to_sweep(contract)) {
    const auto add = [&](int64_t matrix, int64_t batch, Use use) {
      recipes.push_back({{{"n", n}, {"batch", batch}, {"matrix", matrix}}, use});
    };
    if (n > 4097) {
      add(upwind, n <= 16'385 ? 2 : 1, Use::plain);
      recipes.back().with_options = n % 4 == 1;
      if (!contract.has("pivoting")) continue;
      add(lapack + 7, 1, Use::plain);
      add(helmholtz, n <= 16'385 ? 3 : 1, Use::plain);
      continue;
    }
    add(dominant, 3, Use::map);
    recipes.back().with_options = n > 130;
    add(upwind, 2, Use::map);
    add(poisson, 1, Use::map);
    for (std::size_t i = 0; i < matrices.size(); ++i) {
      const int64_t matrix = matrices[i];
      if (matrix == dominant || matrix == upwind || matrix == poisson) continue;
      // The first sizes get every matrix, and the later ones every third.
      if (n <= 10 || (i + turn) % 3 == 0)
        add(matrix, matrix == mixed ? 4 : n <= 130 ? 2 : 1, Use::plain);
    }
    if (n > 1 && n <= 1024 && (n & (n - 1)) == 0) {
      recipes.push_back(with_each_option({{{"n", n}, {"batch", 2}}}));
    }
    ++turn;
    recipes.push_back({{{"n", n}, {"batch", n <= 130 ? 5 : 2}}, Use::randomized});
  }
}

void add_each_batch(const Contract& contract, std::vector<Recipe>& recipes) {
  Random random(0);
  Indices batches = boundary_counts(1, 1024);
  if (contract.limit("batches").hi <= 100'000) batches.push_back(contract.limit("batches").hi);
  for (const int64_t batch : clamped(batches, contract.nonzero_limit("batches"))) {
    recipes.push_back({{{"n", random.integer(3, 9)}, {"batch", batch}}});
  }
  // Small systems may share a thread block: more of each size than 1024 threads take.
  for (const int64_t n : {1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 64, 65, 128, 129, 256, 257}) {
    recipes.push_back(
        with_options({{{"n", n}, {"batch", 4'200 / (n + 3) + 1}, {"matrix", mixed}}}));
  }
  // Large systems may take turns in a grid or a workspace of fixed size.
  for (const auto& [n, batch] :
       {std::pair{3, 70'001}, {65, 1'100}, {257, 260}, {1'025, 35}, {4'097, 9}}) {
    recipes.push_back(with_options({{{"n", n}, {"batch", batch}}}));
  }
  // More equations than a workspace of 2^20 holds, in systems too long to do without one.
  const int64_t n = sizes_of(contract, {{{"n", 4'097}}}).first;
  recipes.push_back({{{"n", n}, {"batch", (1 << 20) / n + 1}}, Use::giant});
}

/// Which rows a solver exchanges depends on the data, so each length needs many systems.
void add_pivot_orders(std::vector<Recipe>& recipes) {
  for (const int64_t matrix : Indices{shuffled, helmholtz, lapack + 7}) {
    for (const int64_t n : {2, 3, 4, 5, 8, 16, 33, 130, 1'025, 4'097}) {
      recipes.push_back(
          {{{"n", n}, {"batch", std::max<int64_t>(1'600 / n, 8)}, {"matrix", matrix}}});
    }
  }
}

void add_singular(std::vector<Recipe>& recipes) {
  for (const auto& [n, batch] : {std::pair{5, 3}, {5, 300}, {33, 3}, {600, 3}, {4'097, 3}}) {
    for (const int64_t system : {0, batch / 2, batch - 1}) {
      recipes.push_back(
          {{{"n", n}, {"batch", batch}, {"matrix", one_singular}, {"singular_system", system}}});
    }
  }
}

}  // namespace

Indices matrices_of(const Contract& contract) {
  Indices matrices = {dominant, barely_dominant, poisson, upwind, badly_scaled, decoupled, mixed};
  for (int64_t type = 1; type <= 12 && contract.has("pivoting"); ++type) {
    if (type < 8 || type > 10 || contract.has("refuses_singular"))
      matrices.push_back(lapack + type);
  }
  if (contract.has("pivoting")) matrices.insert(matrices.end(), {shuffled, helmholtz});
  return matrices;
}

std::vector<Recipe> sweep(const Contract& contract) {
  std::vector<Recipe> recipes;
  add_each_size(contract, recipes);
  add_each_batch(contract, recipes);
  for (const int64_t n : {1, 2, 3, 8, 33, 130, 600, 2'048}) {
    // As far as the product of two entries stays in range.
    add_extremes({{{"n", n}, {"batch", n <= 130 ? 3 : 1}}}, contract.exponent(52, 480),
                 Scaling::of_solver, recipes);
  }
  if (contract.has("pivoting")) add_pivot_orders(recipes);
  if (contract.has("refuses_singular")) add_singular(recipes);
  if (contract.has("empty_problems")) {
    recipes.insert(recipes.end(), {{{{"n", 0}}}, {{{"batch", 0}}}, {{{"n", 0}, {"batch", 0}}}});
  }
  return recipes;
}

}  // namespace warpcheck::tridiagonal_recipe
