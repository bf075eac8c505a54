#include "operations/spmv/problem.hpp"

#include <fmt/core.h>

#include <utility>

#include "generators/matrix_edits.hpp"
#include "model/text.hpp"

namespace warpcheck {
namespace {

/// The block shape is not among them: it is what the author of a kernel wants to know.
enum Axis {
  axis_rows,
  axis_unused_x,
  axis_rows_and_columns,
  axis_columns,
  axis_blocks,
  axis_layout,
  axis_factors,
  axis_values_to_zero,
  axis_x_to_zero,
  axis_y_to_zero,
  axis_values_to_one,
  axis_x_to_one,
  axis_y_to_one,
};

}  // namespace

ProblemPtr SpmvProblem::fitted(const Contract& contract) const {
  auto problem = std::make_shared<SpmvProblem>(*this);
  fit(problem->a, problem->layout, contract);
  contract.round(problem->x);
  contract.round(problem->y);
  problem->alpha = contract.round(alpha);
  problem->beta = contract.round(beta);
  return problem;
}

Expectation SpmvProblem::expect(const Contract& contract) const {
  const double usual_beta = contract.has("accumulates") ? 1 : 0;
  if (!contract.has("alpha_beta") && (alpha != 1 || beta != usual_beta)) {
    return Expectation::outside(fmt::format("it takes only alpha = 1 and beta = {}", usual_beta));
  }
  const bool no_columns = a.block_cols == 0 && contract.has("empty_problems");
  const bool too_tall =
      a.block_cols < a.block_rows() && !no_columns && !contract.has("tall_matrices");
  if (too_tall || (a.block_cols == 0 && !no_columns) ||
      (a.block_cols != a.block_rows() && contract.has("square_matrices"))) {
    return Expectation::outside(
        fmt::format("it does not take a matrix of {} x {} blocks", a.block_rows(), a.block_cols));
  }
  Expectation expectation = expect_of(a, layout, contract);
  if (!expectation.is_outside()) expectation.solution = solve(*this, contract.precision());
  return expectation;
}

Arguments SpmvProblem::arguments(const Contract& contract) const {
  Arguments arguments = arguments_of(a, layout, contract);
  arguments.integers.insert(
      {{"block_cols", a.block_cols + layout.leading_rows}, {"n_eqn", a.n_eqn}});
  arguments.reals = {{"alpha", alpha}, {"beta", beta}};

  Array& x_array =
      arguments.arrays.emplace_back(input_array("x", Part::vectors, contract.value, x));
  x_array.filler = filler_of(contract.value, 1, layout.leading_rows * a.n_eqn);
  Array& y_array = arguments.arrays.emplace_back(output_array("y", contract.value, y_size()));
  y_array.filler = filler_of(contract.value, 0, layout.leading_rows * a.n_var);
  if (beta == 0) {
    y_array.filler.tile = poison(contract.value, 1);
  } else {
    y_array.role = Role::input_and_output;
    y_array.bytes = pack(contract.value, y);
  }
  return arguments;
}

std::vector<InvalidArgument> SpmvProblem::invalid_arguments() const {
  std::vector<InvalidArgument> all = invalid_arguments_of(a, layout);
  all.insert(all.end(), {{"n_eqn", 0}, {"block_cols", -1}});
  return all;
}

Indices SpmvProblem::axes() const {
  const int64_t values = std::ssize(a.values);
  return {a.block_rows(),
          1,
          std::min(a.block_rows(), a.block_cols),
          a.block_cols,
          a.blocks(),
          layout_properties,
          2,
          values,
          x_size(),
          std::ssize(y),
          values,
          x_size(),
          std::ssize(y)};
}

ProblemPtr SpmvProblem::reduced(int axis, int64_t first, int64_t last) const {
  auto problem = std::make_shared<SpmvProblem>(*this);
  return problem->reduce(axis, first, last) ? problem : nullptr;
}

bool SpmvProblem::reduce(int axis, int64_t first, int64_t last) {
  const Range chosen{first, last - 1};
  switch (axis) {
    case axis_rows:
      erase_rows(a, first, last);
      erase_groups(y, first, last, a.n_var);
      return true;
    case axis_unused_x:
      return clear_unused_x();
    case axis_columns:
      erase_columns(a, first, last);
      erase_groups(x, first, last, a.n_eqn);
      return true;
    case axis_rows_and_columns:
      return reduce(axis_rows, first, last) && reduce(axis_columns, first, last);
    case axis_blocks:
      return erase_blocks(a, [&](int64_t, int64_t block) { return chosen.contains(block); });
    case axis_layout:
      return simplify_layout(a, layout, first, last);
    case axis_factors: {
      const auto before = std::pair(alpha, beta);
      if (chosen.contains(0)) alpha = 1;
      if (chosen.contains(1)) beta = 0;
      if (beta == 0) y.clear();
      return before != std::pair(alpha, beta);
    }
    case axis_values_to_zero:
      return simplify(a.values, first, last, 0);
    case axis_x_to_zero:
      return simplify(x, first, last, 0);
    case axis_y_to_zero:
      return simplify(y, first, last, 0);
    case axis_values_to_one:
      return simplify(a.values, first, last, 1);
    case axis_x_to_one:
      return simplify(x, first, last, 1);
    default:
      return simplify(y, first, last, 1);
  }
}

/// In one step, since the budget of a large case allows few.
bool SpmvProblem::clear_unused_x() {
  Vector used(x.size());
  for (const int64_t column : a.col_ind) {
    std::copy_n(x.begin() + column * a.n_eqn, a.n_eqn, used.begin() + column * a.n_eqn);
  }
  return std::ranges::count(std::exchange(x, used), 0.0) != std::ranges::count(used, 0.0);
}

int64_t SpmvProblem::work() const {
  return std::ssize(a.values) + a.blocks() + x_size() + y_size();
}

std::string SpmvProblem::describe(const Contract& contract) const {
  std::string text = describe_pattern(a, layout);
  const int64_t columns_used = a.col_ind.empty() ? 0 : std::ranges::max(a.col_ind) + 1;
  if (a.block_cols != columns_used || a.col_ind.empty())
    text += fmt::format(", block_cols = {}", a.block_cols);
  if (alpha != 1 || beta != 0) {
    text += fmt::format(", alpha = {}, beta = {}", number(alpha, contract.value),
                        number(beta, contract.value));
  }
  ArraysText arrays(contract.value);
  arrays.add("values", stored_values(a, layout));
  arrays.add("x", x);
  if (beta != 0) arrays.add("y", y);
  return text + arrays.str();
}

void SpmvProblem::write(FieldWriter& fields) const {
  write_stored(fields, a, layout, false);
  fields.reals("x", x);
  if (alpha != 1) fields.real("alpha", alpha);
  if (beta != 0) fields.real("beta", beta);
  if (beta != 0) fields.reals("y", y);
}

ProblemPtr SpmvProblem::read(FieldReader& fields) {
  auto problem = std::make_shared<SpmvProblem>();
  read_stored(fields, problem->a, problem->layout, false);
  problem->x = fields.reals("x", problem->x_size());
  problem->alpha = fields.real("alpha", 1);
  problem->beta = fields.real("beta", 0);
  if (problem->beta != 0 || fields.has("y")) problem->y = fields.reals("y", problem->y_size());
  // Whatever a report says that it held, the subject finds NaN there.
  if (problem->beta == 0) problem->y.clear();
  return problem;
}

Operands SpmvProblem::operands() const {
  Operands all{a, {{"x", x, Operands::Vector::Along::columns}}};
  if (beta != 0) all.vectors.push_back({"y", y});
  return all;
}

}  // namespace warpcheck
