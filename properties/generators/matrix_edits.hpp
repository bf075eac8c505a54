// Changes to the pattern of a block matrix. The blocks that stay keep their values.
#pragma once

#include <functional>

#include "generators/stored_matrix.hpp"

namespace warpcheck {

/// Removes each block for which `unwanted(row, block)` holds; false if there is none.
bool erase_blocks(BlockMatrix& a, const std::function<bool(int64_t, int64_t)>& unwanted);

/// Remove [first, last), and renumber what follows.
void erase_rows(BlockMatrix& a, int64_t first, int64_t last);
void erase_columns(BlockMatrix& a, int64_t first, int64_t last);

/// False if they were sorted.
bool sort_columns(BlockMatrix& a);
void shuffle_columns(BlockMatrix& a, Random& random);

/// Moves to the usual layout: its three properties, by number. False if it has it already.
inline constexpr int64_t layout_properties = 3;
bool simplify_layout(BlockMatrix& a, BlockLayout& layout, int64_t first, int64_t last);

}  // namespace warpcheck
