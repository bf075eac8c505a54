#pragma once

#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

#include <warpcheck/reference/block_matrix.hpp>

#include "arithmetic.hpp"

namespace warpcheck::reference {

std::optional<Index> first_missing_diagonal(const BlockMatrix& a);

/// What is kept of ILU0: all of it, DILU, LU-SGS or Jacobi.
enum class Kept : std::uint8_t { all_updates, diagonal_updates, no_updates, diagonal_blocks };

/// Which blocks ILU0 combines. Blocks are numbered row by row, with ascending columns.
class Ilu0Pattern {
 public:
  /// Eliminating block (i, k) changes block `target`, (i, j), by way of block `upper`, (k, j).
  struct Update {
    Index target;
    Index upper;
  };

  /// `a` must store every diagonal block.
  Ilu0Pattern(const BlockMatrix& a, Kept kept);

  Index rows() const { return static_cast<Index>(diagonal_.size()); }
  Index blocks() const { return static_cast<Index>(blocks_.size()); }

  Index diagonal(Index row) const { return diagonal_[row]; }
  auto all(Index row) const { return std::views::iota(row_start_[row], row_start_[row + 1]); }
  auto lower(Index row) const { return std::views::iota(row_start_[row], diagonal_[row]); }
  auto upper(Index row) const { return std::views::iota(diagonal_[row] + 1, row_start_[row + 1]); }

  Index column(Index block) const { return blocks_[block].column; }
  /// The block's place in the matrix that the pattern was made from.
  Index source(Index block) const { return blocks_[block].source; }
  std::span<const Update> updates(Index lower_block) const {
    return {updates_.data() + update_start_[lower_block],
            updates_.data() + update_start_[lower_block + 1]};
  }

 private:
  struct Entry {
    Index column;
    Index source;
  };

  std::optional<Index> find(Index row, Index column) const;
  void list_updates(Index row, Index lower_block, Kept kept);

  std::vector<Index> row_start_{0};
  std::vector<Index> diagonal_;
  std::vector<Entry> blocks_;
  std::vector<Index> update_start_{0};
  std::vector<Update> updates_;
};

}  // namespace warpcheck::reference
