#include "operations/preconditioner/problem.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "generators/matrix_edits.hpp"
#include "model/text.hpp"
#include "operations/preconditioner/repeated_rows.hpp"

namespace warpcheck {
namespace {

enum Axis {
  axis_rows,
  axis_blocks,
  axis_layout,
  axis_handover,
  axis_values_to_zero,
  axis_rhs_to_zero,
  axis_values_to_one,
  axis_values_to_powers,
  axis_rhs_to_one,
};

bool has_symmetric_pattern(const BlockMatrix& a) {
  std::vector<std::pair<int64_t, int64_t>> above;
  std::vector<std::pair<int64_t, int64_t>> below;
  for (int64_t row = 0; row < a.block_rows(); ++row) {
    for (const int64_t column : columns_of(a, row)) {
      if (column > row) above.emplace_back(row, column);
      if (column < row) below.emplace_back(column, row);
    }
  }
  std::ranges::sort(above);
  std::ranges::sort(below);
  return above == below;
}

Expectation expect_breakdown(const reference::Breakdown& breakdown, const Contract& contract) {
  const int64_t row = breakdown.block_row;
  const bool missing = breakdown.cause == reference::Breakdown::Cause::missing_diagonal;
  const std::string reason =
      fmt::format("block row {} has {}", row, missing ? "no diagonal block" : "a zero pivot");
  const char* const promise = missing ? "refuses_missing_diagonal" : "refuses_zero_pivot";
  if (!contract.has(promise)) {
    return Expectation::outside(fmt::format("{}, and it does not say {}()", reason, promise));
  }
  if (!breakdown.certain) return Expectation::not_judged(reason + " or not, depending on rounding");
  return {Expectation::Demand::refusal, reason, row};
}

}  // namespace

ProblemPtr PreconditionerProblem::fitted(const Contract& contract) const {
  auto problem = copy();
  problem->fit_to(contract);
  return problem;
}

void PreconditionerProblem::fit_to(const Contract& contract) {
  fit(a, layout, contract);
  contract.round(rhs);
  relaxation = contract.round(relaxation);
  in_place = contract.choose("in_place", "in_place_or_not", in_place);
}

Expectation PreconditionerProblem::expect(const Contract& contract) const {
  Expectation expectation = expect_of(a, layout, contract);
  if (expectation.is_outside()) return expectation;
  if (relaxation != 1 && !contract.has("relaxation")) {
    return Expectation::outside("it does not say relaxation()");
  }
  if (contract.has("symmetric_pattern") && !has_symmetric_pattern(a)) {
    return Expectation::outside("the pattern is not symmetric");
  }
  auto solved = solve_repeated_once(*this, contract.precision());
  if (auto* solution = std::get_if<reference::Solution>(&solved)) {
    expectation.solution = std::move(*solution);
    return expectation;
  }
  Expectation refusal = expect_breakdown(std::get<reference::Breakdown>(solved), contract);
  // It may be refused for its unsorted columns first; and filler would renumber the row.
  if (expectation.demand != Expectation::Demand::result || huge()) refusal.named_row.reset();
  return refusal;
}

Arguments PreconditionerProblem::arguments(const Contract& contract) const {
  Arguments arguments = arguments_of(a, layout, contract);
  arguments.reals = {{"relaxation", relaxation}};
  add_rhs_and_x(arguments, input_array("rhs", Part::vectors, contract.value, rhs), in_place,
                layout.leading_rows * a.n_var);
  return arguments;
}

Indices PreconditionerProblem::axes() const {
  const int64_t values = std::ssize(a.values);
  return {a.block_rows(), a.blocks(), layout_properties, 3, values, std::ssize(rhs),
          values,         values,     std::ssize(rhs)};
}

ProblemPtr PreconditionerProblem::reduced(int axis, int64_t first, int64_t last) const {
  auto problem = copy();
  return problem->reduce(axis, first, last) ? problem : nullptr;
}

bool PreconditionerProblem::reduce(int axis, int64_t first, int64_t last) {
  const Range chosen{first, last - 1};
  switch (axis) {
    case axis_rows:
      erase_rows(a, first, last);
      erase_columns(a, first, last);
      erase_groups(rhs, first, last, a.n_var);
      return true;
    case axis_blocks:
      return erase_blocks(a, [&](int64_t row, int64_t block) {
        return chosen.contains(block) && a.col_ind[block] != row;
      });
    case axis_layout:
      return simplify_layout(a, layout, first, last);
    case axis_handover: {
      const bool unrelaxed = chosen.contains(0) && std::exchange(relaxation, 1) != 1;
      const bool parted = chosen.contains(1) && std::exchange(in_place, false);
      const bool halved =
          chosen.contains(2) && relaxation != 1 && std::exchange(relaxation, 0.5) != 0.5;
      return unrelaxed || parted || halved;
    }
    case axis_values_to_zero:
    case axis_values_to_one:
    case axis_values_to_powers:
      return simplify_values(axis, first, last);
    case axis_rhs_to_zero:
      return simplify(rhs, first, last, 0);

    default:
      return simplify(rhs, first, last, 1);
  }
}

/// An entry on the diagonal of A is never made zero. It becomes 4 or, failing that, a power of two
/// above that and above its old size, to stay dominant.
bool PreconditionerProblem::simplify_values(int axis, int64_t first, int64_t last) {
  bool changed = false;
  for (int64_t i = first; i < last; ++i) {
    const int64_t block = i / a.block_area();
    const int64_t column = a.col_ind[block];
    const bool on_diagonal = i % a.block_area() % (a.n_var + 1) == 0 &&
                             a.row_ptr[column] <= block && block < a.row_ptr[column + 1];
    const double old = a.values[i];
    double simple = axis == axis_values_to_zero ? 0 : on_diagonal ? 4 : 1;
    if (on_diagonal && (simple == 0 || old == 4 || !std::isnormal(old))) continue;
    if (on_diagonal && axis == axis_values_to_powers) {
      simple = std::max(8.0, std::exp2(std::ceil(std::log2(std::abs(old)))));
    }
    changed = simplify(a.values, i, i + 1, simple) || changed;
  }
  return changed;
}

/// Counts the products of the factorization too, which grow with the square of a row's length.
int64_t PreconditionerProblem::work() const {
  int64_t pairs = 0;
  for (int64_t row = 0; row < a.block_rows(); ++row) {
    pairs += std::ssize(columns_of(a, row)) * std::ssize(columns_of(a, row));
  }
  return std::ssize(a.values) + a.blocks() + 2 * std::ssize(rhs) +
         pairs * a.block_area() * a.n_var / 32;
}

std::string PreconditionerProblem::describe(const Contract& contract) const {
  ArraysText arrays(contract.value);
  arrays.add("values", stored_values(a, layout));
  arrays.add("rhs", rhs);
  return describe_pattern(a, layout) +
         (relaxation != 1 ? ", relaxation = " + number(relaxation, contract.value) : "") +
         (in_place ? ", in place" : "") + arrays.str();
}

void PreconditionerProblem::write(FieldWriter& fields) const {
  write_stored(fields, a, layout, true);
  fields.reals("rhs", rhs);
  if (relaxation != 1) fields.real("relaxation", relaxation);
  fields.flag("in_place", in_place);
}

void PreconditionerProblem::read(FieldReader& fields) {
  read_stored(fields, a, layout, true);
  rhs = fields.reals("rhs", a.block_rows() * a.n_var);
  relaxation = fields.real("relaxation", 1);
  in_place = fields.flag("in_place");
}

Operands PreconditionerProblem::operands() const {
  Operands all{a};
  if (std::ssize(rhs) == a.block_rows() * a.n_var) all.vectors.push_back({"rhs", rhs});
  return all;
}

}  // namespace warpcheck
