#include "operations/preconditioner/operation.hpp"

#include "generators/block_recipes.hpp"
#include "operations/preconditioner/generator.hpp"

namespace warpcheck {

std::vector<std::string> PreconditionerOperation::arrays() const {
  return {"row_ptr", "col_ind", "values", "rhs", "x"};
}

std::vector<Features> PreconditionerOperation::widest_features() const {
  std::vector<Features> sets(
      2, {"any_block_order", "any_index_base", "in_place_or_not", "unsorted_columns", "relaxation",
          "refuses_missing_diagonal", "refuses_zero_pivot"});
  sets.back().insert("pivots_in_blocks");
  return sets;
}

std::vector<Dimension> PreconditionerOperation::dimensions(const Contract& contract) const {
  using namespace preconditioner_recipe;
  std::vector<Dimension> all = layout_dimensions(contract);
  all.push_back(block_size_dimension("n_var", contract));
  all.push_back({"rows", {1, 2, 5, 12}, Range{1, 80}});
  all.push_back({"length", {2, 4}, Range{1, 9}});
  all.push_back({"pattern",
                 {diagonal, chain, dense, grid, triangles, scattered, lower_only, upper_only,
                  long_row, wide}});
  all.push_back({"data", {mixed_signs, m_matrix, scaled, with_zeros, graded}});
  if (contract.has("pivots_in_blocks")) all.back().values.push_back(exchanged);
  all.push_back(layout_option("in_place", contract.choices("in_place", "in_place_or_not")));
  if (contract.has("relaxation")) all.push_back(option("relaxed", {0, 1}));
  return all;
}

std::vector<Recipe> PreconditionerOperation::sweep(const Contract& contract) const {
  return preconditioner_recipe::sweep(contract);
}

/// With blocks near 8 x 8, which keep the rows few.
std::vector<Recipe> PreconditionerOperation::huge_sweep(const Contract& contract) const {
  const int64_t size =
      std::ranges::min(contract.block_sizes(), {}, [](int64_t each) { return std::abs(each - 8); });
  return {{{{"n_var", size}, {"leading_rows", (int64_t{1} << 31) / (size * size) + 1}}}};
}

int64_t PreconditionerOperation::work(const Contract& contract, const Recipe& recipe) const {
  return preconditioner_recipe::work(contract, recipe);
}

ProblemPtr PreconditionerOperation::expand(const Contract& contract, const Recipe& recipe,
                                           Random& random) const {
  auto problem = blank_->copy();
  preconditioner_recipe::expand(contract, recipe, random, *problem);
  return problem;
}

std::vector<Recipe> PreconditionerOperation::with_smaller_blocks(const Contract& contract,
                                                                 const Recipe& recipe,
                                                                 const Extents& failing) const {
  return with_smaller_squares(contract, recipe, failing);
}

std::string PreconditionerOperation::describe_map(const Contract&,
                                                  const std::vector<Sample>& samples) const {
  return describe_block_map(samples, "");
}

ProblemPtr PreconditionerOperation::read(FieldReader& fields) const {
  auto problem = blank_->copy();
  problem->read(fields);
  return problem;
}

ProblemPtr PreconditionerOperation::from_matrix(const Contract&, const BlockMatrix& matrix,
                                                const std::optional<Vector>& rhs, Random& random,
                                                std::string& why_not) const {
  if (matrix.n_var != matrix.n_eqn || matrix.block_rows() != matrix.block_cols) {
    why_not = title_ + " needs a square matrix of square blocks";
    return nullptr;
  }
  auto problem = blank_->copy();
  problem->a = matrix;
  problem->rhs = rhs ? *rhs : near_ones(matrix.block_rows() * matrix.n_var, random);
  return problem;
}

}  // namespace warpcheck
