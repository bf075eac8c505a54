#include <fmt/core.h>

#include "generators/stored_matrix.hpp"
#include "model/text.hpp"
#include "operations/tridiagonal/generator.hpp"
#include "operations/tridiagonal/problem.hpp"
#include "text/join.hpp"

namespace warpcheck {
namespace tridiagonal_recipe {
namespace {

/// "1, 3 to 130".
std::string name_sizes(const std::map<int64_t, bool>& failed_by_size, bool failed) {
  auto runs = runs_of(failed_by_size, [&](bool each) { return each == failed; }, " to ");
  constexpr std::size_t most_runs = 14;
  if (runs.size() > most_runs) {
    runs.resize(most_runs);
    runs.emplace_back("and more");
  }
  return join(runs, ", ");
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
    return tridiagonal_recipe::sweep(contract);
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
    const std::string failing = name_sizes(failed_by_size, true);
    const std::string passing = name_sizes(failed_by_size, false);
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
