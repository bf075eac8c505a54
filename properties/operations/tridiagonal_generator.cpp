#include <algorithm>
#include <bit>
#include <cmath>

#include "generators/maps.hpp"
#include "generators/recipes.hpp"
#include "operations/tridiagonal.hpp"

namespace warpcheck::tridiagonal_recipe {
namespace {

void set_corners(Problem& problem, double value) {
  for (const char* const array : {"lower", "upper"}) {
    Vector& elements = problem.edit(array);
    for (const int64_t corner : problem.corners(problem.operation()[array]))
      elements[corner] = value;
  }
}

/// Now and then a long random system is singular to working precision, and would not be judged.
bool is_singular_by_chance(Problem problem, int64_t matrix, const Contract& contract) {
  const bool random_entries = matrix == mixed || matrix == lapack + 7 || matrix >= lapack + 11;
  if (!random_entries || !contract.has("pivoting")) return false;
  problem.fit(contract);
  return std::ranges::count(problem.operation().expect(problem, contract).solution.bound,
                            HUGE_VALL) > 0;
}

class Systems final : public Generator {
 public:
  explicit Systems(const Operation& operation) : operation_(operation) {}

 private:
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

  Problem draw(const Contract& contract, const Recipe& recipe, Random& random) const override {
    Problem problem(operation_);
    std::tie(problem.sizes["n"], problem.sizes["batch"]) = sizes_of(contract, recipe);
    problem.padding["stride"] = recipe.get("padding", 0);
    problem.set_flag("in_place", recipe.get("in_place", 0) != 0);
    problem.leading = recipe.get("leading_systems", 0);
    for (int tries = 0; tries < 3; ++tries) {
      draw_matrix(problem, recipe, contract, random);
      if (!is_singular_by_chance(problem, recipe.get("matrix", dominant), contract)) break;
    }
    scale_as_asked(recipe, problem);
    const int64_t corners = recipe.get("corners", zero_corners);
    set_corners(problem, corners == nan_corners ? NAN : corners == finite_corners ? 3 : 0);
    return problem;
  }

  Problem redraw(Problem problem, const Contract& contract, Part part,
                 Random& random) const override {
    if (part == Part::vectors) {
      aim_at(problem, random.near_ones(std::ssize(problem["rhs"])));
    } else if (!problem["lower"].empty()) {
      const double corner = problem["lower"][0];
      draw_matrix(problem, {}, contract, random);
      set_corners(problem, corner);
    }
    return problem;
  }

  Problem nudge(Problem problem, Random& random) const override {
    warpcheck::nudge(problem.edit("diag"), random);
    return problem;
  }

  std::string describe_map(const Contract&, const std::vector<Sample>& samples) const override {
    return describe_size_map(samples, "n", "n");
  }

  std::optional<Problem> from_matrix(const Contract&, const UserMatrix& user, Random& random,
                                     std::string& why_not) const override {
    const BlockMatrix& a = user.matrix;
    const int64_t n = a.block_rows() * a.n_var;
    why_not = "the matrix is not tridiagonal";
    if (a.block_cols * a.n_eqn != n) return std::nullopt;
    Problem problem(operation_);
    problem.sizes = {{"n", n}, {"batch", 1}};
    const std::array diagonals = {"lower", "diag", "upper"};
    for (const char* const diagonal : diagonals) problem.set(diagonal, Vector(n));
    for (int64_t row = 0; row < a.block_rows(); ++row) {
      for (int64_t k = a.row_ptr[row] * a.block_area(); k < a.row_ptr[row + 1] * a.block_area();
           ++k) {
        const int64_t i = row * a.n_var + k % a.block_area() / a.n_eqn;
        const int64_t j = a.col_ind[k / a.block_area()] * a.n_eqn + k % a.n_eqn;
        if (a.values[k] == 0) continue;
        if (std::abs(i - j) > 1) return std::nullopt;
        problem.edit(diagonals.at(j - i + 1))[i] = a.values[k];
      }
    }
    aim_at(problem, random.near_ones(n));
    if (user.rhs) problem.set("rhs", *user.rhs);
    return problem;
  }

  const Operation& operation_;
};

}  // namespace

std::pair<int64_t, int64_t> sizes_of(const Contract& contract, const Recipe& recipe) {
  const int64_t most = recipe.get("most_work", Range::unlimited) / 5;
  const Range sizes = contract.nonzero_limit("sizes");
  int64_t n = recipe.get("n", 7);
  if (n > 0) n = sizes.clamp(std::min(n, most));
  if (n > 0 && contract.has("power_of_two_sizes")) {
    n = static_cast<int64_t>(std::bit_floor(static_cast<std::uint64_t>(n)));
    if (n < sizes.lo) n *= 2;
  }
  const int64_t batch = std::min(recipe.get("batch", 3), std::max<int64_t>(most / (n + 1), 2));
  return {n, batch > 0 ? contract.nonzero_limit("batches").clamp(batch) : 0};
}

std::unique_ptr<Generator> generator(const Operation& operation) {
  return std::make_unique<Systems>(operation);
}

}  // namespace warpcheck::tridiagonal_recipe
