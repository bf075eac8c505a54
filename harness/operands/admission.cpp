#include "operands/admission.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/text.hpp"
#include "operands/formats.hpp"
#include "operands/matrices.hpp"

namespace warpcheck {
namespace {

/// Each check gives why the problem is not admitted, or nothing.
using Reason = std::optional<std::string>;

Reason unless_said(const Contract& contract, const std::string& call) {
  return contract.has(call) ? Reason() : fmt::format("it does not say {}()", call);
}

bool has_repeats(Vector elements) {
  std::ranges::sort(elements);
  return std::ranges::adjacent_find(elements) != elements.end();
}

bool is_between(const Operand& operand, double value) {
  const Operand::Property& range = operand.property("between");
  return !operand.has("between") || (range.lo <= value && value <= range.hi);
}

Reason check_block_shape(const Problem& problem, const Contract& contract) {
  const Extents at = problem.extents();
  const Indices taken = contract.block_sizes();
  const auto is_taken = [&](const std::string& side) {
    return std::ranges::binary_search(taken, problem.size(side));
  };
  if (std::ranges::all_of(problem.operation().block_sizes, is_taken) &&
      (at.n_var == at.n_eqn || !contract.has("square_blocks")))
    return {};
  return fmt::format("it does not take {}x{} blocks", at.n_var, at.n_eqn);
}

Reason check_size(const Problem& problem, const Contract& contract, const Operand& size) {
  if (size.kind == OperandKind::block_size || size.has("of_matrix")) return {};
  const bool grows = problem.operation().filler.sizes.contains(size.name);
  const int64_t count = problem.size(size.name) + (grows ? problem.leading : 0);
  if (size.has("constant") ? size.name == std::to_string(count)
                           : contract.admits(size.limit, count) && count <= largest(contract.index))
    return {};
  if (size.name == "block_rows") return "it does not take " + counted(count, "block row");
  return fmt::format("it does not take {} = {}", size.name, count);
}

Reason check_handover(const Problem& problem, const Contract& contract) {
  const Operation& operation = problem.operation();
  for (const Operand& flag : operation.flags) {
    const bool set = problem.flags.contains(flag.name);
    if (problem.uses(flag) && contract.choose(flag["always"], flag["freed_by"], set) != set)
      return fmt::format("it {} {}()", set ? "does not say" : "says",
                         flag[flag["always"].empty() ? "freed_by" : "always"]);
  }
  for (const Operand& stride : operation.strides) {
    if (problem.padding.at(stride.name) == 0 || may_pad(stride, contract)) continue;
    return stride.has("tight_if") ? fmt::format("it says {}()", stride["tight_if"])
                                  : unless_said(contract, stride["freed_by"]);
  }
  for (const Operand& scalar : operation.scalars) {
    const double value = problem.scalars.at(scalar.name);
    if (!is_between(scalar, value))
      return fmt::format("it does not take {} = {}", scalar.name, value);
    const double usual = usual_value(scalar, contract);
    if (value == usual || is_free(scalar, contract)) continue;
    return fmt::format("it takes only {} = {}, as it does not say {}()", scalar.name, usual,
                       scalar["freed_by"]);
  }
  return {};
}

Reason check_shape(const Problem& problem, const Contract& contract, const Operand& a) {
  const int64_t rows = problem.size(a["rows"]);
  const int64_t columns = problem.size(a["columns"]);
  const bool has_halo = problem.operation()[a["columns"]].has("halo_of");
  const bool square = contract.has("square_matrices") || (has_halo && !contract.has("halo"));
  const bool too_tall =
      columns < rows && (has_halo || (columns > 0 && !contract.has("tall_matrices")));
  if (!too_tall && (!square || rows == columns)) return {};
  return fmt::format("it does not take a matrix of {} x {} blocks", rows, columns);
}

Reason check_rows(const Problem& problem, const Contract& contract, const Operand& a) {
  const int64_t filler_length = std::max<int64_t>(problem.leading_row_length, 1);
  if (problem.size(a.field("blocks")) + problem.leading * filler_length >= largest(contract.index))
    return "its indices are too narrow for that many blocks";
  const Range lengths = contract.limit("row_lengths");
  if (problem.huge() && !lengths.contains(filler_length))
    return "it does not take the filler's row length";
  const Indices offsets = problem.row_ptr(a);
  for (std::size_t row = 1; row < offsets.size(); ++row) {
    const int64_t length = offsets[row] - offsets[row - 1];
    if (!lengths.contains(length)) return "it does not take a row of " + counted(length, "block");
  }
  return {};
}

Reason check_structure(const Problem& problem, const Contract& contract, const Operand& a) {
  const Vector& rows = problem[a.field("row_ind")];
  const Vector& columns = problem[a.field("col_ind")];
  const auto count = [&](auto relation) {
    return std::inner_product(rows.begin(), rows.end(), columns.begin(), int64_t{0}, std::plus(),
                              relation);
  };
  const auto unmet = [&](const char* need) { return fmt::format("{} is not {}()", a.name, need); };
  if (a.has("stored_diagonal") && count(std::equal_to()) < problem.size(a["rows"]))
    return unmet("stored_diagonal");
  if (a.has("no_diagonal") && count(std::equal_to()) > 0) return unmet("no_diagonal");
  if (a.has("lower") && count(std::less()) > 0) return unmet("lower");
  if (a.has("upper") && count(std::greater()) > 0) return unmet("upper");
  if (a.has("dominant") && !is_dominant(problem.matrix(a.name))) return unmet("dominant");
  if ((a.has("symmetric_pattern") || contract.has("symmetric_pattern")) &&
      !has_symmetric_pattern(problem.matrix(a.name)))
    return "the pattern is not symmetric";
  return {};
}

Reason check_array(const Problem& problem, const Contract& contract, const Operand& array) {
  const Vector& elements = problem[array.name];
  const auto unmet = [&](const char* need) {
    return fmt::format("{} is not {}()", array.name, need);
  };
  if (array.has("between") &&
      !std::ranges::all_of(elements, [&](double each) { return is_between(array, each); }))
    return unmet("between");
  if (array.has("positive") && !std::ranges::all_of(elements, [](double each) { return each > 0; }))
    return unmet("positive");
  if (array.has("ascending") && !std::ranges::is_sorted(elements)) return unmet("ascending");
  if (array.has("distinct") && has_repeats(elements)) return unmet("distinct");
  if (array.has("dominant") &&
      !is_dominant(block_diagonal(elements, problem.size(array.extents.back()))))
    return unmet("dominant");
  for (const int64_t corner : problem.corners(array)) {
    if (elements[corner] != 0) return unless_said(contract, "ignores_corners");
  }
  return {};
}

}  // namespace

std::optional<Flaw> flaw_of(const Problem& problem) {
  const Operation& operation = problem.operation();
  for (const Operand& array : operation.arrays) {
    if (array.has("real")) continue;
    const int64_t base = array.has("of_matrix") && problem.flags.contains("one_based") ? 1 : 0;
    const auto end = static_cast<double>(problem.size(array["into"]));
    for (const double element : problem[array.name]) {
      if (element != std::trunc(element) || std::abs(element) >= 0x1p31)
        return Flaw{array.name, fmt::format("has {}, which is no integer of 32 bits", element)};
      if (!array.has("into") || (0 <= element && element < end)) continue;
      return Flaw{array.name, fmt::format("has {}, outside the {} {} counted from {}",
                                          element + base, end, array["into"], base)};
    }
  }
  for (const Operand& a : operation.matrices) {
    if (!std::ranges::is_sorted(problem[a.field("row_ind")]))
      return Flaw{a.field("row_ptr"), "must never fall"};
    if (problem.flags.contains("duplicate_entries")) continue;
    const Indices offsets = problem.row_ptr(a);
    const auto columns = problem[a.field("col_ind")].begin();
    for (std::size_t row = 0; row + 1 < offsets.size(); ++row) {
      if (!has_repeats({columns + offsets[row], columns + offsets[row + 1]})) continue;
      return Flaw{
          a.field("col_ind"),
          fmt::format(
              "names a column twice in block row {}, which needs \"duplicate_entries\": true",
              row)};
    }
  }
  return std::nullopt;
}

Expectation admit(const Problem& problem, const Contract& contract) {
  const Operation& operation = problem.operation();
  Reason reason = check_block_shape(problem, contract);
  const auto check = [&](const std::vector<Operand>& operands, auto check_one) {
    for (auto each = operands.begin(); each != operands.end() && !reason; ++each)
      reason = check_one(problem, contract, *each);
  };
  check(operation.matrices, check_shape);
  check(operation.sizes, check_size);
  if (!reason) reason = check_handover(problem, contract);
  check(operation.matrices, check_rows);
  check(operation.matrices, why_not_storable);
  if (!reason && problem.huge() &&
      (!contract.storage().empty() || problem.flags.contains("spare_capacity")))
    reason = "a huge case needs the plain layout";
  check(operation.matrices, check_structure);
  check(operation.arrays, check_array);
  if (reason) return Expectation::outside(*reason);

  const auto is_sorted = [&](const Operand& a) { return has_sorted_columns(problem, a); };
  if (contract.has("unsorted_columns") || std::ranges::all_of(operation.matrices, is_sorted))
    return {};
  if (contract.has("may_refuse_unsorted_columns")) return {Expectation::Demand::result_or_refusal};
  return Expectation::outside("it does not say unsorted_columns()");
}

}  // namespace warpcheck
