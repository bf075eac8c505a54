#include "ilu0_pattern.hpp"

#include <algorithm>

namespace warpcheck::reference {

std::optional<Index> first_missing_diagonal(const BlockMatrix& a) {
  for (Index row = 0; row < a.block_rows(); ++row) {
    const auto end = a.col_ind.begin() + a.row_ptr[row + 1];
    if (std::find(a.col_ind.begin() + a.row_ptr[row], end, row) == end) return row;
  }
  return std::nullopt;
}

Ilu0Pattern::Ilu0Pattern(const BlockMatrix& a, Kept kept) {
  blocks_.reserve(a.blocks());
  for (Index row = 0; row < a.block_rows(); ++row) {
    for (Index k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) {
      if (kept != Kept::diagonal_blocks || a.col_ind[k] == row)
        blocks_.push_back({a.col_ind[k], k});
    }
    row_start_.push_back(blocks());
    std::ranges::sort(blocks_.begin() + row_start_[row], blocks_.end(), {}, &Entry::column);
    diagonal_.push_back(find(row, row).value());
    for (const Index block : all(row)) {
      if (column(block) < row && kept != Kept::no_updates) list_updates(row, block, kept);
      update_start_.push_back(static_cast<Index>(updates_.size()));
    }
  }
}

std::optional<Index> Ilu0Pattern::find(Index row, Index column) const {
  const auto end = blocks_.begin() + row_start_[row + 1];
  const auto found =
      std::ranges::lower_bound(blocks_.begin() + row_start_[row], end, column, {}, &Entry::column);
  if (found == end || found->column != column) return std::nullopt;
  return found - blocks_.begin();
}

void Ilu0Pattern::list_updates(Index row, Index lower_block, Kept kept) {
  const Index pivot_row = column(lower_block);
  const auto targets = kept == Kept::all_updates
                           ? std::views::iota(lower_block + 1, row_start_[row + 1])
                           : std::views::iota(diagonal(row), diagonal(row) + 1);
  // Walking the shorter of the two rows keeps one dense row or column from costing quadratic time.
  if (kept != Kept::all_updates || targets.size() < upper(pivot_row).size()) {
    for (const Index target : targets) {
      if (const auto block = find(pivot_row, column(target))) updates_.push_back({target, *block});
    }
  } else {
    for (const Index block : upper(pivot_row)) {
      if (const auto target = find(row, column(block))) updates_.push_back({*target, block});
    }
  }
}

}  // namespace warpcheck::reference
