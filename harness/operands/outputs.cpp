#include "operands/outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/text.hpp"
#include "operands/matrices.hpp"

namespace warpcheck {
namespace {

Finding about(Kind kind, const std::string& array, int64_t index, const std::string& fault) {
  return {.kind = kind,
          .message = fmt::format("{}[{}] {}", array, index, fault),
          .array = array,
          .index = index};
}

/// A finding, if one is unwritten.
std::optional<Finding> read_indices(const std::string& array, Scalar type, const Outputs& written,
                                    Indices& indices) {
  const Bytes& bytes = written.at(array);
  indices.resize(bytes.size() / size_of(type));
  for (int64_t i = 0; i < std::ssize(indices); ++i) {
    if (is_poison(type, bytes, i))
      return about(Kind::unwritten_output, array, i, "was never written");
    indices[i] = position(std::min(element(type, bytes, i), 0x1p62));
  }
  return std::nullopt;
}

std::optional<Finding> check_pattern(const BlockMatrix& c, const Operand& result, int64_t base) {
  const auto wrong = [&](const char* field, const Indices& array, int64_t i,
                         const std::string& why) {
    return about(Kind::wrong_value, result.field(field), i,
                 fmt::format("is {}, {}", array[i], why));
  };
  const Indices& offsets = c.row_ptr;
  if (offsets[0] != base) return wrong("row_ptr", offsets, 0, "not the index base");
  if (const auto fall = std::ranges::is_sorted_until(offsets); fall != offsets.end())
    return wrong("row_ptr", offsets, fall - offsets.begin(), "below the offset before it");
  if (offsets.back() != base + c.blocks()) {
    return wrong("row_ptr", offsets, c.block_rows(),
                 fmt::format("but {}() was told of {}", result.name, counted(c.blocks(), "block")));
  }
  for (int64_t row = 0; row < c.block_rows(); ++row) {
    for (int64_t k = offsets[row] - base; k < offsets[row + 1] - base; ++k) {
      if (c.col_ind[k] < base || c.col_ind[k] >= base + c.block_cols)
        return wrong("col_ind", c.col_ind, k,
                     "outside the " + counted(c.block_cols, "block column"));
      if (k == offsets[row] - base || c.col_ind[k] > c.col_ind[k - 1]) continue;
      return wrong("col_ind", c.col_ind, k,
                   fmt::format("after {} in block row {}, where columns must ascend",
                               c.col_ind[k - 1], row));
    }
  }
  return std::nullopt;
}

void add_dense(const Output& output, const Array& sent, const Bytes& got, Entries& entries) {
  for (int64_t entry = 0; std::cmp_less(entry, output.count); ++entry) {
    const int64_t i = sent.stored_index(entry);
    const bool unwritten = is_poison(sent.type, got, i);
    entries.values.push_back(unwritten && is_integer(sent.type) ? NAN : element(sent.type, got, i));
    entries.unwritten.push_back(unwritten);
  }
  const std::size_t size = size_of(sent.type);
  for (int64_t i = 0; sent.used != sent.stride && i < sent.size(); ++i) {
    if (!sent.is_padding(i) ||
        std::equal(&got[i * size], &got[i * size] + size, &sent.bytes[i * size]))
      continue;
    entries.findings.push_back(
        {.kind = Kind::out_of_bounds,
         .message = fmt::format("the padding of {} was written, {} from its start", sent.name,
                                counted(i / sent.width, "element")),
         .array = sent.name,
         .offset = i * size});
    break;
  }
}

/// A block that is left out is zeros, and one that is not expected must be.
void add_sparse(const Output& output, const BlockMatrix& got, Entries& entries) {
  const BlockMatrix& pattern = output.pattern;
  const int64_t area = pattern.block_area();
  entries.values.resize(output.first + output.count);
  bool strayed = false;
  for (int64_t row = 0; row < got.block_rows(); ++row) {
    const auto columns = columns_of(pattern, row);
    for (int64_t k = got.row_ptr[row]; k < got.row_ptr[row + 1]; ++k) {
      const auto block = std::span(got.values).subspan(k * area, area);
      const auto place = std::ranges::lower_bound(columns, got.col_ind[k]);
      if (place != columns.end() && *place == got.col_ind[k]) {
        const int64_t at = pattern.row_ptr[row] + (place - columns.begin());
        std::ranges::copy(block, &entries.values[output.first + at * area]);
      } else if (std::ranges::count(block, 0.0) < area && !std::exchange(strayed, true)) {
        entries.findings.push_back(
            {.kind = Kind::wrong_value,
             .message = fmt::format("{} has a nonzero block in block row {} and column {}, where "
                                    "none belongs",
                                    output.operand->name, row, got.col_ind[k]),
             .array = output.array()});
      }
    }
  }
  for (std::size_t i = output.first; i < entries.values.size(); ++i)
    entries.unwritten.push_back(stems_from_poison(entries.values[i]));
}

std::optional<Finding> compare_patterns(const Output& output, const BlockMatrix& got) {
  for (int64_t row = 0; row < got.block_rows(); ++row) {
    const auto stored = columns_of(got, row);
    const auto due = columns_of(output.pattern, row);
    if (std::ranges::equal(stored, due)) continue;
    return Finding{
        .kind = Kind::wrong_value,
        .message = fmt::format("block row {} of {} has the columns {}, not {}", row,
                               output.operand->name, list(Indices(stored.begin(), stored.end()), 0),
                               list(Indices(due.begin(), due.end()), 0)),
        .array = output.operand->field("col_ind")};
  }
  return std::nullopt;
}

}  // namespace

std::vector<Output> outputs_of(const Problem& problem, std::vector<Output> sparse) {
  std::vector<Output> outputs;
  for (const Operand& array : problem.operation().arrays) {
    if (array.kind == OperandKind::input || !problem.uses(array)) continue;
    const int64_t width = problem.operation().width(array);
    outputs.push_back(
        {&array, 0, static_cast<std::size_t>(problem.length(array) * width), {}, width});
  }
  for (Output& result : sparse) {
    result.width = problem.operation().width(*result.operand);
    result.count = result.pattern.blocks() * result.pattern.block_area();
    outputs.push_back(std::move(result));
  }
  for (std::size_t i = 1; i < outputs.size(); ++i)
    outputs[i].first = outputs[i - 1].first + outputs[i - 1].count;
  return outputs;
}

std::variant<BlockMatrix, Finding> read_result(const Problem& problem, const Operand& result,
                                               const Contract& contract, const Outputs& written) {
  const int64_t base = problem.flags.contains("one_based") ? 1 : 0;
  const int64_t width = problem.operation().width(result);
  BlockMatrix c{problem.size(result["columns"]), problem.size(result["n_var"]),
                problem.size(result["n_eqn"]) * width};
  auto fault = read_indices(result.field("row_ptr"), contract.index, written, c.row_ptr);
  if (!fault) fault = read_indices(result.field("col_ind"), contract.index, written, c.col_ind);
  if (!fault) fault = check_pattern(c, result, base);
  if (fault) return *fault;

  for (Indices* const indices : {&c.row_ptr, &c.col_ind}) {
    for (int64_t& index : *indices) index -= base;
  }
  const Bytes& values = written.at(result.field("values"));
  for (int64_t i = 0; i < c.blocks() * c.block_area(); ++i)
    c.values.push_back(element(contract.value, values, i));
  if (problem.flags.contains("column_major"))
    c.values = with_blocks_transposed(c.values, c.n_eqn / width, c.n_var, width);
  return c;
}

Entries read_entries(const Problem& problem, const Contract& contract, const Arguments& sent,
                     const std::vector<Output>& outputs, const Outputs& written) {
  Entries entries;
  if (!outputs.empty()) entries.values.reserve(outputs.back().first + outputs.back().count);
  for (const Output& output : outputs) {
    if (!output.is_sparse()) {
      add_dense(output, sent.at(output.array()), written.at(output.array()), entries);
      continue;
    }
    const auto result = read_result(problem, *output.operand, contract, written);
    if (const auto* fault = std::get_if<Finding>(&result))
      return {.findings = {*fault}, .readable = false};
    add_sparse(output, std::get<BlockMatrix>(result), entries);
    if (!contract.has("exact_pattern") || !entries.findings.empty()) continue;
    if (auto fault = compare_patterns(output, std::get<BlockMatrix>(result)))
      entries.findings.push_back(std::move(*fault));
  }
  return entries;
}

}  // namespace warpcheck
