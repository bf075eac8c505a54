// What the analysis of a pattern leaves for the factorization and the solves.
//
// The factors are A ~ (D + L)(I + U), with L strictly lower and U strictly upper triangular, and D
// kept inverted. In either triangle a row's level is one more than the highest among the rows that
// it needs. Rows are stored level by level, so each solve streams through its factor once.
#pragma once

#include <cstdint>
#include <vector>

#include <warpcheck/kernels/block_matrix.hpp>

#include "device/launch.cuh"
#include "preconditioner/method.hpp"

namespace warpcheck::kernels::ilu0_kernel {

/// The blocks that elimination changes. DILU is the ILU0 that changes only the diagonal, and
/// LU-SGS that which changes none.
enum class Updates : std::uint8_t { all, diagonal, nothing };

/// The pattern in its own row order, zero-based, with ascending columns.
struct SortedPattern {
  unsigned* row_ptr;
  unsigned* columns;
  /// For each row, its diagonal entry.
  unsigned* diagonals;
  /// For each entry, its block in the factors.
  unsigned* blocks;
};

/// The work of one warp: up to 32 / n_var rows of one level, from position `first`.
struct alignas(8) Slice {
  unsigned first;
  /// A position, two levels back, that the slice depends on; or none. Until that is done a warp
  /// polls sparingly, which leaves the cache to the warps whose turn is near.
  unsigned gate;
};

/// One strict triangle. A position counts rows in its level order.
struct Triangle {
  unsigned slice_count;
  /// One more than slice_count.
  Slice* slices;
  /// For each position, its row; and the reverse.
  unsigned* rows;
  unsigned* positions;
  /// For each position and one more, its first block. A row's blocks go by the level of their
  /// column, so that the last to be ready comes last.
  unsigned* block_ptr;
};

/// The elimination of entry (i, k) of L, which subtracts from A(i, j) a multiple of U(k, j).
struct alignas(16) Elimination {
  /// Bit b is for the b-th entry after (i, k), and after (k, k); the set bits pair up in order. If
  /// a pair lies further out, `factors` is 0, `targets` is not, and the pairs are searched for.
  unsigned targets;
  unsigned factors;
  /// The entry after (k, k), and the position of row k.
  unsigned first_factor;
  unsigned needed;
};

/// What the factorization needs of a row beyond its part of L.
struct alignas(16) RowPlan {
  unsigned upper_begin;
  unsigned upper_end;
  unsigned first_entry;
  /// Whether elimination changes any block but the diagonal. In ILU0 it does where the graph
  /// of the matrix has triangles.
  unsigned changes_off_diagonal;
};

/// The factors are one array of blocks: L, then U, then the diagonal in the order of L.
struct Structure {
  unsigned rows;
  SortedPattern pattern;
  Triangle lower;
  Triangle upper;
  unsigned first_diagonal;
  /// For each block, its block in the caller's values.
  unsigned* sources;
  /// For each block of L and U, the position of its column in that triangle.
  unsigned* needs;
  /// For each block (i, k) of L, the block (k, i) of U; or none.
  unsigned* mirrors;
  /// One for each block of L, but in ascending columns within a row. Only ILU0 has them.
  Elimination* eliminations;
  /// For each position in L.
  RowPlan* plans;
  /// For each position in U, that of the same row in L.
  unsigned* lower_positions;
  /// For take_ticket.
  unsigned* ticket;
};

/// A Structure with its memory.
struct Analysis {
  Structure structure{};
  std::int64_t levels = 0;
  /// Most rows have many updates, and a level has too few rows to fill a card.
  bool suits_warp_per_row = false;
  std::vector<DeviceBuffer> arrays;

  std::size_t device_bytes() const {
    std::size_t bytes = 0;
    for (const DeviceBuffer& array : arrays) bytes += array.size();
    return bytes;
  }
};

/// Waits for `stream`.
Analysis analyze(const BlockPattern& pattern, Updates updates, cudaStream_t stream);

/// For a solve with one triangle, which takes the place of L whichever it is. U, and all that is
/// for the elimination, stay empty.
Analysis analyze_triangle(const BlockPattern& pattern, bool upper, cudaStream_t stream);

/// A(i, j) -= L(i, k) U(k, j), as the entries of (i, j) and (k, j); or none, twice.
struct Update {
  unsigned target = none;
  unsigned factor = none;
};

/// Finds the updates of one elimination, in ascending j. The shorter row is walked and the longer
/// one bisected, so that one dense row costs little.
class UpdateSearch {
 public:
  /// Finds nothing.
  UpdateSearch() = default;

  /// `ik` is the entry of (i, k), and `i_end` ends row i.
  __device__ UpdateSearch(const SortedPattern& pattern, unsigned ik, unsigned i_end) {
    const unsigned k = pattern.columns[ik];
    const unsigned k_begin = pattern.diagonals[k] + 1;
    const unsigned k_end = pattern.row_ptr[k + 1];
    walk_k_ = k_end - k_begin < i_end - ik;
    walked_ = walk_k_ ? k_begin : ik + 1;
    walk_end_ = walk_k_ ? k_end : i_end;
    searched_ = walk_k_ ? ik + 1 : k_begin;
    search_end_ = walk_k_ ? i_end : k_end;
  }

  __device__ Update next(const SortedPattern& pattern) {
#pragma unroll 1
    while (walked_ < walk_end_ && searched_ < search_end_) {
      const unsigned entry = walked_++;
      const unsigned column = pattern.columns[entry];
      // The first probe is the next entry, as neighbouring rows tend to have the same columns.
      for (unsigned probe = searched_, beyond = search_end_; searched_ < beyond;
           probe = (searched_ + beyond) / 2) {
        const unsigned other = pattern.columns[probe];
        if (other <= column) searched_ = probe + 1;
        if (other > column) beyond = probe;
        if (other == column) return walk_k_ ? Update{probe, entry} : Update{entry, probe};
      }
    }
    return {};
  }

 private:
  bool walk_k_ = false;
  unsigned walked_ = 0;
  unsigned walk_end_ = 0;
  unsigned searched_ = 0;
  unsigned search_end_ = 0;
};

/// The updates of one elimination: those that its masks list, or else those that a search finds.
class UpdateList {
 public:
  __device__ UpdateList(const SortedPattern& pattern, Elimination step, unsigned ik, unsigned i_end)
      : step_(step), ik_(ik) {
    if (step.targets != 0 && step.factors == 0) search_ = UpdateSearch(pattern, ik, i_end);
  }

  __device__ Update next(const SortedPattern& pattern) {
    if (step_.factors == 0) return search_.next(pattern);
    const Update update{ik_ + __ffs(step_.targets), step_.first_factor + __ffs(step_.factors) - 1};
    step_.targets &= step_.targets - 1;
    step_.factors &= step_.factors - 1;
    return update;
  }

 private:
  Elimination step_;
  unsigned ik_;
  UpdateSearch search_;
};

}  // namespace warpcheck::kernels::ilu0_kernel
