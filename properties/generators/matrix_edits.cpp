#include "generators/matrix_edits.hpp"

#include <numeric>
#include <utility>

namespace warpcheck {
namespace {

/// Keeps the listed blocks, in that order. The row offsets are the caller's to mend.
void gather_blocks(BlockMatrix& a, const Indices& blocks) {
  Indices columns;
  Vector values;
  columns.reserve(blocks.size());
  values.reserve(blocks.size() * a.block_area());
  for (const int64_t block : blocks) {
    columns.push_back(a.col_ind[block]);
    const auto first = a.values.begin() + block * a.block_area();
    values.insert(values.end(), first, first + a.block_area());
  }
  a.col_ind = std::move(columns);
  a.values = std::move(values);
}

template <class Reorder>
bool reorder_rows(BlockMatrix& a, Reorder reorder) {
  Indices blocks(a.blocks());
  std::iota(blocks.begin(), blocks.end(), 0);
  for (int64_t row = 0; row < a.block_rows(); ++row) {
    reorder(blocks.begin() + a.row_ptr[row], blocks.begin() + a.row_ptr[row + 1]);
  }
  gather_blocks(a, blocks);
  return !std::ranges::is_sorted(blocks);
}

}  // namespace

bool erase_blocks(BlockMatrix& a, const std::function<bool(int64_t, int64_t)>& unwanted) {
  Indices kept;
  Indices row_ptr = {0};
  for (int64_t row = 0; row < a.block_rows(); ++row) {
    for (int64_t block = a.row_ptr[row]; block < a.row_ptr[row + 1]; ++block) {
      if (!unwanted(row, block)) kept.push_back(block);
    }
    row_ptr.push_back(std::ssize(kept));
  }
  if (std::ssize(kept) == a.blocks()) return false;
  gather_blocks(a, kept);
  a.row_ptr = std::move(row_ptr);
  return true;
}

void erase_rows(BlockMatrix& a, int64_t first, int64_t last) {
  erase_blocks(a, [&](int64_t row, int64_t) { return first <= row && row < last; });
  a.row_ptr.erase(a.row_ptr.begin() + first, a.row_ptr.begin() + last);
}

void erase_columns(BlockMatrix& a, int64_t first, int64_t last) {
  const Range erased{first, last - 1};
  erase_blocks(a, [&](int64_t, int64_t block) { return erased.contains(a.col_ind[block]); });
  for (int64_t& column : a.col_ind) column -= column >= last ? last - first : 0;
  a.block_cols -= last - first;
}

bool sort_columns(BlockMatrix& a) {
  return reorder_rows(a, [&](auto first, auto last) {
    std::ranges::sort(first, last, {}, [&](int64_t block) { return a.col_ind[block]; });
  });
}

void shuffle_columns(BlockMatrix& a, Random& random) {
  reorder_rows(a, [&](auto first, auto last) { random.shuffle(first, last); });
}

bool simplify_layout(BlockMatrix& a, BlockLayout& layout, int64_t first, int64_t last) {
  const Range chosen{first, last - 1};
  const bool rebased = chosen.contains(0) && std::exchange(layout.one_based, false);
  const bool transposed = chosen.contains(1) && std::exchange(layout.column_major, false);
  const bool sorted = chosen.contains(2) && sort_columns(a);
  return rebased || transposed || sorted;
}

}  // namespace warpcheck
