// A problem as people read it.
#pragma once

#include "model/operation.hpp"

namespace warpcheck {

/// "5x5 blocks, row_ptr = [0, 2], col_ind = [0, 1], values[30] = 7, x[5] = 2, all else 0".
std::string describe(const Problem& problem, const Contract& contract);

/// "row_ptr = [0, 2], col_ind = [0, 1]", with the matrix's name before each.
std::string describe_pattern(const Operand& matrix, const BlockMatrix& a, int64_t index_base);

/// The first matrix, or what stands for one.
std::optional<BlockMatrix> shown_matrix(const Problem& problem);

inline bool is_in_shown_matrix(const Operation& operation, const Operand& array) {
  return array.has("of_matrix") || (operation.as_matrix && array.part != Part::vectors);
}

}  // namespace warpcheck
