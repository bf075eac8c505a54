// Operations whose result is a matrix. V is double or Complex.
#pragma once

#include <warpcheck/reference/block_matrix.hpp>
#include <warpcheck/reference/solution.hpp>

namespace warpcheck::reference {

struct SparseSolution {
  /// With ascending columns, and no values. Complex blocks are twice as wide, as they hold pairs.
  BlockMatrix pattern;
  /// Of every block that has a term, even if they cancel.
  Solution solution;
};

/// The matrix, with the blocks that share a place added up. A block that is alone is exact.
template <class V>
SparseSolution summed(const BlockMatrixOf<V>& a, Precision precision);

template <class V>
SparseSolution add(const BlockMatrixOf<V>& left, const BlockMatrixOf<V>& right,
                   Precision precision);

template <class V>
SparseSolution multiply(const BlockMatrixOf<V>& left, const BlockMatrixOf<V>& right,
                        Precision precision);

/// Orders blocks by their rows. `blocks` has all but its row offsets.
template <class V>
BlockMatrixOf<V> from_triplets(std::int64_t block_rows, const std::vector<std::int64_t>& row_ind,
                               const BlockMatrixOf<V>& blocks);

template <class V>
BlockMatrixOf<V> transposed(const BlockMatrixOf<V>& a);

}  // namespace warpcheck::reference
