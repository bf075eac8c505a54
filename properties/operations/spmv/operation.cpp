#include "generators/block_recipes.hpp"
#include "operations/spmv/generator.hpp"
#include "operations/spmv/problem.hpp"

namespace warpcheck {
namespace spmv_recipe {
namespace {

class Spmv final : public Operation {
  std::string name() const override { return "spmv"; }

  std::vector<std::string> arrays() const override {
    return {"row_ptr", "col_ind", "values", "x", "y"};
  }

  std::vector<Features> widest_features() const override {
    return {Features{"any_block_order", "any_index_base", "unsorted_columns", "tall_matrices",
                     "alpha_beta"}};
  }

  std::vector<Dimension> dimensions(const Contract& contract) const override {
    std::vector<Dimension> all = layout_dimensions(contract);
    all.push_back(block_size_dimension("n_var", contract));
    if (!contract.has("square_blocks")) all.push_back(block_size_dimension("n_eqn", contract));
    all.push_back({"rows", {1, 2, 5, 35}, Range{1, 600}});
    all.push_back({"length", {1, 2, 3, 7}, Range{0, 80}});
    all.push_back(
        {"pattern",
         {uniform, uneven, empty_first, empty_middle, empty_last, mostly_empty, one_long, banded}});
    all.push_back({"data", {integers, reals, scaled, with_zeros}});
    all.push_back({"halo", contract.has("tall_matrices") ? Indices{0, 1, 9, -3} : Indices{0, 1, 9},
                   Range{0, 300}});
    if (contract.has("alpha_beta")) {
      all.push_back(option("alpha", {1, 0, -1, other_factor}));
      all.push_back(option("beta", {0, 1, -1, other_factor}));
    }
    return all;
  }

  std::vector<Recipe> sweep(const Contract& contract) const override {
    return spmv_recipe::sweep(contract);
  }

  std::vector<Recipe> huge_sweep(const Contract& contract) const override {
    const int64_t size = usual_block_size(contract);
    const int64_t length = contract.nonzero_limit("row_lengths").clamp(64);
    const int64_t rows = (int64_t{1} << 31) / (size * size * length) + 1;
    return {{{{"leading_rows", rows}, {"leading_row_length", length}}}};
  }

  int64_t work(const Contract& contract, const Recipe& recipe) const override {
    return spmv_recipe::work(contract, recipe);
  }

  ProblemPtr expand(const Contract& contract, const Recipe& recipe, Random& random) const override {
    return spmv_recipe::expand(contract, recipe, random);
  }

  std::vector<Recipe> with_smaller_blocks(const Contract& contract, const Recipe& recipe,
                                          const Extents& failing) const override {
    return with_smaller_squares(contract, recipe, failing);
  }

  std::string describe_map(const Contract& contract,
                           const std::vector<Sample>& samples) const override {
    std::vector<Sample> as_asked = samples;
    std::erase_if(as_asked, [&](const Sample& sample) {
      const int64_t length = sample.recipe.get("map_length", -1);
      return length >= 0 && !contract.limit("row_lengths").contains(length);
    });
    return describe_block_map(as_asked, "in a larger matrix");
  }

  ProblemPtr read(FieldReader& fields) const override { return SpmvProblem::read(fields); }

  /// A right-hand side serves as x, if it fits.
  ProblemPtr from_matrix(const Contract& contract, const BlockMatrix& matrix,
                         const std::optional<Vector>& rhs, Random& random,
                         std::string&) const override {
    auto problem = std::make_shared<SpmvProblem>();
    problem->a = matrix;
    const bool fits = rhs && std::ssize(*rhs) == problem->x_size();
    problem->x = fits ? *rhs : near_ones(problem->x_size(), random);
    if (contract.has("accumulates")) {
      problem->beta = 1;
      problem->y.resize(problem->y_size());
    }
    return problem;
  }
};

}  // namespace
}  // namespace spmv_recipe

const Operation& spmv_operation() {
  static const spmv_recipe::Spmv operation;
  return operation;
}

}  // namespace warpcheck
