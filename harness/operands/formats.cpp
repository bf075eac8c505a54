#include "operands/formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace warpcheck {
namespace {

/// ELL pads every row of a slice to the longest, so one long row may fill any memory.
constexpr int64_t most_padding = 1'000'000;

Indices plus(Indices indices, int64_t base) {
  for (int64_t& index : indices) index += base;
  return indices;
}

class Storer {
 public:
  Storer(const Problem& problem, const Operand& a, const Contract& contract)
      : contract_(contract),
        offsets_(problem.row_ptr(a)),
        rows_(problem[a.field("row_ind")]),
        columns_(problem[a.field("col_ind")]),
        base_(problem.flags.contains("one_based") ? 1 : 0),
        has_spare_(problem.flags.contains("spare_capacity")) {}

  StoredMatrix stored() const {
    return is_ell(contract_) ? ell() : contract_.has("stored_as(ldu)") ? ldu() : in_order();
  }

  /// Where each slice begins. Plain ELL is one slice.
  Indices slice_offsets() const {
    Indices starts = {0};
    for (int64_t first = 0; first < block_rows(); first += height()) {
      int64_t longest = 0;
      for (int64_t row = first; row < std::min(first + height(), block_rows()); ++row)
        longest = std::max(longest, offsets_[row + 1] - offsets_[row]);
      starts.push_back(starts.back() + (longest + (has_spare_ ? 1 : 0)) * height());
    }
    return starts;
  }

 private:
  int64_t block_rows() const { return std::ssize(offsets_) - 1; }
  int64_t height() const {
    return contract_.has("stored_as(ell)") ? std::max<int64_t>(block_rows(), 1)
                                           : contract_.limit("slice_height").lo;
  }

  Indices of_slots(const Vector& indices, const Indices& slots, int64_t otherwise) const {
    Indices stored(slots.size());
    std::ranges::transform(slots, stored.begin(), [&](int64_t block) {
      return block >= 0 ? position(indices[block]) + base_ : otherwise;
    });
    return stored;
  }

  /// Block CSR and COO. A spare slot has a place in the matrix, as one that was once in use does.
  StoredMatrix in_order() const {
    Indices slots(rows_.size());
    std::iota(slots.begin(), slots.end(), 0);
    if (has_spare_) slots.resize(slots.size() + slots.size() / 4 + 1, StoredMatrix::spare);
    using Array = StoredMatrix::Array;
    return {{{"capacity", std::ssize(slots)}},
            {contract_.has("stored_as(coo)")
                 ? Array{"row_ind", "row_ptr", of_slots(rows_, slots, base_)}
                 : Array{"row_ptr", "row_ptr", plus(offsets_, base_)},
             {"col_ind", "col_ind", of_slots(columns_, slots, base_)}},
            {{"values", "values", slots}}};
  }

  StoredMatrix ell() const {
    const Indices starts = slice_offsets();
    const int64_t rows = height();
    Indices slots(starts.back(), StoredMatrix::zeros);
    for (int64_t block = 0; block < std::ssize(rows_); ++block) {
      const int64_t row = position(rows_[block]);
      slots[starts[row / rows] + (block - offsets_[row]) * rows + row % rows] = block;
    }
    StoredMatrix stored{
        {{"capacity", starts.back()}},
        {{"col_ind", "col_ind",
          of_slots(columns_, slots, contract_.has("pads_with_zeros") ? base_ : -1)}},
        {{"values", "values", slots}}};
    if (contract_.has("stored_as(ell)")) {
      stored.integers.emplace_back("width", starts.back() / rows);
    } else {
      stored.integers.emplace_back("slice_height", rows);
      stored.indices.push_back({"slice_ptr", "row_ptr", plus(starts, base_)});
    }
    return stored;
  }

  StoredMatrix ldu() const {
    Indices diagonal(block_rows(), StoredMatrix::zeros);
    Indices lower;
    Indices upper;
    Indices lower_offsets = {0};
    Indices upper_offsets = {0};
    for (int64_t row = 0; row < block_rows(); ++row) {
      for (int64_t block = offsets_[row]; block < offsets_[row + 1]; ++block) {
        if (columns_[block] == rows_[block]) diagonal[row] = block;
        if (columns_[block] != rows_[block])
          (columns_[block] < rows_[block] ? lower : upper).push_back(block);
      }
      lower_offsets.push_back(std::ssize(lower));
      upper_offsets.push_back(std::ssize(upper));
    }
    return {{{"lower.blocks", std::ssize(lower)}, {"upper.blocks", std::ssize(upper)}},
            {{"lower.row_ptr", "row_ptr", plus(lower_offsets, base_)},
             {"lower.col_ind", "col_ind", of_slots(columns_, lower, 0)},
             {"upper.row_ptr", "row_ptr", plus(upper_offsets, base_)},
             {"upper.col_ind", "col_ind", of_slots(columns_, upper, 0)}},
            {{"diag", "values", diagonal},
             {"lower.values", "values", lower},
             {"upper.values", "values", upper}}};
  }

  const Contract& contract_;
  Indices offsets_;
  const Vector& rows_;
  const Vector& columns_;
  int64_t base_;
  bool has_spare_;
};

int64_t formats_in(const Contract& contract) {
  return std::ranges::count_if(
      contract.features, [](const std::string& call) { return call.starts_with("stored_as("); });
}

}  // namespace

bool is_ell(const Contract& contract) {
  return contract.has("stored_as(ell)") || contract.has("stored_as(sliced_ell)");
}

bool is_plain_csr(const Problem& problem, const Contract& contract) {
  return formats_in(contract) == 0 && !problem.flags.contains("spare_capacity");
}

StoredMatrix stored_matrix(const Problem& problem, const Operand& a, const Contract& contract) {
  return Storer(problem, a, contract).stored();
}

std::optional<std::string> why_not_storable(const Problem& problem, const Contract& contract,
                                            const Operand& a) {
  const int64_t rows = problem.size(a["rows"]);
  if (is_ell(contract)) {
    const int64_t slots = Storer(problem, a, contract).slice_offsets().back();
    const int64_t area = problem.size(a["n_var"]) * problem.size(a["n_eqn"]);
    if ((slots - 16 * problem.size(a.field("blocks"))) * area > most_padding)
      return fmt::format("its rows are so uneven that ELL would need {} slots", slots);
    if (slots > 0 && problem.size(a["columns"]) == 0 && contract.has("pads_with_zeros"))
      return "it has no column for the padding of ELL";
  }
  if (!contract.has("stored_as(ldu)")) return std::nullopt;
  if (problem.size(a["columns"]) < rows) return "stored_as(ldu) needs a column for each row";
  const Vector& row_of = problem[a.field("row_ind")];
  const int64_t diagonal =
      std::inner_product(row_of.begin(), row_of.end(), problem[a.field("col_ind")].begin(),
                         int64_t{0}, std::plus(), std::equal_to());
  if (a.has_diagonal() && diagonal < rows)
    return "stored_as(ldu) cannot leave out a diagonal block";
  return std::nullopt;
}

void require_storable(const Operation& operation, const Contract& contract) {
  const auto refuse = [](const std::string& cause) { throw std::invalid_argument(cause); };
  if (formats_in(contract) > 1) refuse("it says stored_as() twice");
  if (contract.has("stored_as(sliced_ell)") &&
      !Range{1, most_slice_height}.contains(contract.limit("slice_height").lo))
    refuse(fmt::format("sliced_ell() needs a height from 1 to {}", most_slice_height));
  if (contract.has("pads_with_zeros") && !is_ell(contract))
    refuse("pads_with_zeros() needs stored_as(ell) or stored_as(sliced_ell)");
  const bool split = contract.has("stored_as(ldu)");
  if (split && (contract.has("duplicate_entries") || contract.has("spare_capacity")))
    refuse("stored_as(ldu) has neither duplicate_entries() nor spare_capacity()");
  for (const Operand& array : operation.arrays) {
    if (!array.has("of_matrix") && operation[array.extents[0]].has("of_matrix") &&
        (split || is_ell(contract)))
      refuse(array.name +
             " lies along the blocks of a matrix, which that format puts in another order");
  }
}

}  // namespace warpcheck
