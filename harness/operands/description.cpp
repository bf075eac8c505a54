#include "operands/description.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/text.hpp"
#include "operands/matrices.hpp"
#include "operands/placement.hpp"
#include "text/join.hpp"

namespace warpcheck {
namespace {

/// Whether the row offsets, the columns or the block shape already tell the size.
bool is_told(const Problem& problem, const Operand& size) {
  const Operation& operation = problem.operation();
  if (size.has("halo_of")) return problem.size(size.name) == problem.size(size["halo_of"]);
  for (const Operand& a : operation.matrices) {
    const Vector& columns = problem[a.field("col_ind")];
    if (a["rows"] == size.name || a["n_var"] == size.name || a["n_eqn"] == size.name) return true;
    if (a["columns"] == size.name && !columns.empty() &&
        position(std::ranges::max(columns)) + 1 == problem.size(size.name))
      return true;
  }
  return size.is_implied() || (size.kind == OperandKind::batch && size.name == "batch");
}

void describe_sizes(const Problem& problem, const Contract& contract,
                    std::vector<std::string>& parts) {
  const Operation& operation = problem.operation();
  const bool column_major = problem.flags.contains("column_major");
  for (const Operand& a : operation.matrices) {
    if (a.has("real")) {
      parts.push_back(fmt::format("{}{}x{} {}blocks", a.name.empty() ? "" : a.name + " in ",
                                  problem.size(a["n_var"]), problem.size(a["n_eqn"]),
                                  column_major ? "column-major " : ""));
    }
    parts.push_back(
        describe_pattern(a, problem.matrix(a.name), problem.flags.contains("one_based")));
  }
  for (const Operand& size : operation.sizes) {
    if (!is_told(problem, size))
      parts.push_back(fmt::format("{} = {}", size.name, problem.size(size.name)));
  }
  for (const Operand& stride : operation.strides) {
    if (problem.padding.at(stride.name) == 0) continue;
    parts.push_back(fmt::format("{} = {} (arrays are shown and numbered without padding)",
                                stride.name,
                                stride_of(problem, stride, contract.has("interleaved"))));
  }
}

void describe_options(const Problem& problem, const Contract& contract,
                      std::vector<std::string>& parts) {
  const std::vector<Operand>& scalars = problem.operation().scalars;
  const auto is_usual = [&](const Operand& scalar) {
    return scalar.has("usually") && problem.scalars.at(scalar.name) == usual_value(scalar, {});
  };
  for (const Operand& scalar : scalars) {
    if (std::ranges::all_of(scalars, is_usual)) break;
    if (scalar.has("imaginary_of") && is_usual(scalar)) continue;
    parts.push_back(scalar.name + " = " + number(problem.scalars.at(scalar.name), contract.value));
  }
  for (std::string flag : problem.flags) {
    std::ranges::replace(flag, '_', ' ');
    if (flag != "one based" && flag != "column major") parts.push_back(flag);
  }
}

}  // namespace

std::string describe(const Problem& problem, const Contract& contract) {
  const Operation& operation = problem.operation();
  std::vector<std::string> parts;
  describe_sizes(problem, contract, parts);
  describe_options(problem, contract, parts);
  for (const std::string& call : contract.storage()) {
    if (call.starts_with("stored_as("))
      parts.push_back(call + " (arrays are shown and numbered as block CSR)");
    if (call == "interleaved")
      parts.emplace_back("interleaved (arrays are shown and numbered by system)");
  }
  ArraysText values(contract.value);
  for (const Operand& array : operation.arrays) {
    if (!problem.has(array.name)) continue;
    if (array.has("real")) {
      values.add(array.name, in_stored_order(problem, array, problem[array.name]));
    } else if (!array.has("of_matrix")) {
      parts.push_back(array.name + " = " + list(problem[array.name], contract.index));
    }
  }

  const Operand* const batch = operation.find("batch");
  const bool systems = batch != nullptr && batch->kind == OperandKind::batch;
  const int64_t filler = problem.leading * std::max<int64_t>(problem.leading_row_length, 1);
  return (filler > 0
              ? fmt::format("behind {} {} of filler: ", filler, systems ? "systems" : "blocks")
              : "") +
         (systems ? counted(problem.size("batch"), "system") + " of " : "") + join(parts, ", ") +
         values.str();
}

std::string describe_pattern(const Operand& matrix, const BlockMatrix& a, int64_t index_base) {
  return fmt::format("{} = {}, {} = {}", matrix.field("row_ptr"), list(a.row_ptr, index_base),
                     matrix.field("col_ind"), list(a.col_ind, index_base));
}

std::optional<BlockMatrix> shown_matrix(const Problem& problem) {
  const Operation& operation = problem.operation();
  if (operation.as_matrix) return operation.as_matrix(problem);
  if (operation.matrices.empty()) return std::nullopt;
  return problem.matrix(operation.matrices[0].name);
}

}  // namespace warpcheck
