// The sweep of batched tridiagonal solves.

#include <fmt/format.h>

#include "operations/common/stored_matrix.hpp"
#include "operations/tridiagonal/generator.hpp"
#include "operations/tridiagonal/problem.hpp"

namespace warpcheck {
namespace tridiagonal_recipe {
namespace {

using Use = Recipe::Use;

/// A contract may name any limit; the sweep goes this far.
constexpr int64_t longest_swept = (int64_t{1} << 20) + 1;

Indices matrices_of(const Contract& contract) {
  Indices matrices = {dominant, barely_dominant, poisson, upwind, badly_scaled, decoupled, mixed};
  for (int64_t type = 1; type <= 12 && contract.has("pivoting"); ++type) {
    if (type < 8 || type > 10 || contract.has("refuses_singular"))
      matrices.push_back(lapack + type);
  }
  if (contract.has("pivoting")) matrices.insert(matrices.end(), {shuffled, helmholtz});
  return matrices;
}

Indices sizes_to_sweep(const Contract& contract) {
  Range range = contract.nonzero_limit("sizes");
  range.hi = std::max(range.lo, std::min(range.hi, longest_swept));
  Indices sizes = telling_counts(1, range.hi + 1);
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
    ++turn;
    recipes.push_back({{{"n", n}, {"batch", n <= 130 ? 5 : 2}}, Use::dressed});
  }
}

void add_each_batch(const Contract& contract, std::vector<Recipe>& recipes) {
  Random random(0);
  Indices batches = telling_counts(1, 1024);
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
       {std::pair{3, 70'001}, {65, 1'100}, {257, 140}, {1'025, 35}, {4'097, 9}}) {
    recipes.push_back(with_options({{{"n", n}, {"batch", batch}}}));
  }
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

/// "3 to 130", for each run of sizes that fared alike.
std::string runs_of(const std::map<int64_t, bool>& failed_by_size, bool failed) {
  std::vector<std::string> runs;
  const auto alike = [&](const auto& entry) { return entry.second == failed; };
  const auto end = failed_by_size.end();
  for (auto first = std::ranges::find_if(failed_by_size, alike); first != end;) {
    const auto last = std::find_if_not(first, end, alike);
    runs.push_back(std::next(first) == last
                       ? std::to_string(first->first)
                       : fmt::format("{} to {}", first->first, std::prev(last)->first));
    first = std::find_if(last, end, alike);
  }
  constexpr std::size_t most_runs = 14;
  if (runs.size() > most_runs) {
    runs.resize(most_runs);
    runs.emplace_back("and more");
  }
  return fmt::format("{}", fmt::join(runs, ", "));
}

class Tridiagonal final : public Operation {
  std::string name() const override { return "tridiagonal"; }

  std::vector<std::string> arrays() const override {
    return {"lower", "diag", "upper", "rhs", "x"};
  }

  std::vector<Features> widest_features() const override {
    std::vector<Features> sets(
        2, {"in_place_or_not", "any_stride", "ignores_corners", "refuses_singular"});
    sets.back().insert("pivoting");
    return sets;
  }

  std::vector<Dimension> dimensions(const Contract& contract) const override {
    const Range sizes = contract.nonzero_limit("sizes");
    return {
        {"n", clamped({1, 2, 3, 8, 33, 150}, sizes), Range{1, std::min<int64_t>(sizes.hi, 2'000)}},
        {"batch", {1, 2, 7, 35}, Range{1, 300}},
        {"matrix", matrices_of(contract)},
        layout_option("in_place", contract.choices("in_place", "in_place_or_not")),
        layout_option("padding", contract.has("any_stride") ? Indices{0, 4, 37, 1} : Indices{0}),
        option("corners", contract.has("ignores_corners")
                              ? Indices{zero_corners, finite_corners, nan_corners}
                              : Indices{zero_corners})};
  }

  std::vector<Recipe> sweep(const Contract& contract) const override {
    std::vector<Recipe> recipes;
    add_each_size(contract, recipes);
    add_each_batch(contract, recipes);
    if (contract.has("pivoting")) add_pivot_orders(recipes);
    if (contract.has("refuses_singular")) add_singular(recipes);
    if (contract.has("empty_problems")) {
      recipes.insert(recipes.end(), {{{{"n", 0}}}, {{{"batch", 0}}}, {{{"n", 0}, {"batch", 0}}}});
    }
    return recipes;
  }

  std::vector<Recipe> huge_sweep(const Contract& contract) const override {
    const int64_t n = sizes_of(contract, {{{"n", 64}}}).first;
    return {{{{"n", n}, {"leading_systems", (int64_t{1} << 31) / n + 1}}}};
  }

  int64_t work(const Contract& contract, const Recipe& recipe) const override {
    const auto [n, batch] = sizes_of(contract, recipe);
    return 5 * n * batch;
  }

  ProblemPtr expand(const Contract& contract, const Recipe& recipe, Random& random) const override {
    return tridiagonal_recipe::expand(contract, recipe, random);
  }

  std::string describe_map(const Contract&, const std::vector<Sample>& samples) const override {
    std::map<int64_t, bool> failed_by_size;
    for (const auto& [recipe, failed] : samples) failed_by_size[recipe.get("n", 0)] |= failed;
    const std::string failing = runs_of(failed_by_size, true);
    const std::string passing = runs_of(failed_by_size, false);

    return fmt::format("sizes: fails at n = {}{}", failing,
                       passing.empty() ? "" : "; passes at " + passing);
  }

  ProblemPtr read(FieldReader& fields) const override { return TridiagonalProblem::read(fields); }

  ProblemPtr from_matrix(const Contract&, const BlockMatrix& a, const std::optional<Vector>& rhs,
                         Random& random, std::string& why_not) const override {
    auto problem = std::make_shared<TridiagonalProblem>();
    const int64_t n = problem->n = a.block_rows() * a.n_var;
    why_not = "the matrix is not tridiagonal";
    if (a.block_cols * a.n_eqn != n) return nullptr;
    problem->lower = problem->diag = problem->upper = Vector(n);
    const std::array diagonals = {&problem->lower, &problem->diag, &problem->upper};
    for (int64_t row = 0; row < a.block_rows(); ++row) {
      for (int64_t k = a.row_ptr[row] * a.block_area(); k < a.row_ptr[row + 1] * a.block_area();
           ++k) {
        const int64_t i = row * a.n_var + k % a.block_area() / a.n_eqn;
        const int64_t j = a.col_ind[k / a.block_area()] * a.n_eqn + k % a.n_eqn;
        if (a.values[k] == 0) continue;
        if (std::abs(i - j) > 1) return nullptr;
        (*diagonals.at(j - i + 1))[i] = a.values[k];
      }
    }
    problem->aim_at(near_ones(n, random));
    if (rhs) problem->rhs = *rhs;
    return problem;
  }
};

}  // namespace
}  // namespace tridiagonal_recipe

const Operation& tridiagonal_operation() {
  static const tridiagonal_recipe::Tridiagonal operation;
  return operation;
}

}  // namespace warpcheck
