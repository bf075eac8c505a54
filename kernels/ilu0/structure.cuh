// What the analysis of a pattern leaves for the factorization and the solves.
//
// The factors are A ~ (D + L)(I + U), with L strictly lower and U strictly upper triangular, and D
// kept inverted. In either triangle a row's level is one more than the highest among the rows that
// it needs. Rows are stored level by level, so each solve streams through its factor once.
#pragma once

#include <cstdint>

#include <warpcheck/kernels/block_matrix.hpp>

#include "device/launch.cuh"

namespace warpcheck::kernels::ilu0_kernel {

inline constexpr unsigned none = ~0U;

/// The pattern in its own row order, zero-based, with ascending columns.
struct SortedPattern {
  unsigned* row_ptr;
  unsigned* columns;
  /// For each entry, its block in the caller's values.
  unsigned* sources;
  /// For each row, its diagonal entry.
  unsigned* diagonals;
};

/// The work of one warp: up to 32 / n_var rows of one level, from position `first`.
struct alignas(8) Slice {
  unsigned first;
  /// A row, two levels back, that the slice depends on; or none. Until it is done a warp watches
  /// that row alone, which spares the cache the polling of the warps whose turn is far off.
  unsigned gate;
};

/// One strict triangle. A position counts rows in level order.
struct Triangle {
  unsigned slice_count;
  /// One more than slice_count.
  Slice* slices;
  /// For each position, its row.
  unsigned* rows;
  /// For each position and one more, its first block. The block nearest to the diagonal, which is
  /// usually the last to be ready, comes last.
  unsigned* block_ptr;
  unsigned* columns;
};

struct Structure {
  SortedPattern pattern;
  Triangle lower;
  Triangle upper;
  /// For each row, its first block in U.
  unsigned* upper_starts;
  /// For each block (i, k) of L, the block (k, i) of U; or none.
  unsigned* mirrors;
  /// For each position in L, whether elimination changes any block of the row but the diagonal.
  unsigned* changes_off_diagonal;
  /// For take_ticket.
  unsigned* ticket;

  /// The block of U that holds `entry` of the sorted pattern, which lies in `row`.
  __device__ unsigned upper_block(unsigned row, unsigned entry) const {
    return upper_starts[row] + (pattern.row_ptr[row + 1] - 1 - entry);
  }
};

/// A Structure with its memory.
struct Analysis {
  Structure structure{};
  std::int64_t lower_blocks = 0;
  std::int64_t upper_blocks = 0;
  std::int64_t levels = 0;
  std::vector<DeviceBuffer> arrays;
};

/// Waits for `stream`.
Analysis analyze(const BlockPattern& pattern, cudaStream_t stream);

/// For each entry (k, j) right of row k's diagonal that row i has too, in ascending j, calls
/// visit(entry of (i, j), entry of (k, j)). `ik` is the entry of (i, k), and `i_end` ends row i.
/// The shorter row is walked and the longer one bisected, so one dense row costs little.
template <class Visit>
__device__ void for_each_update(const SortedPattern& pattern, unsigned ik, unsigned i_end,
                                const Visit& visit) {
  const unsigned k = pattern.columns[ik];
  const unsigned k_begin = pattern.diagonals[k] + 1;
  const unsigned k_end = pattern.row_ptr[k + 1];
  const bool walk_k = k_end - k_begin < i_end - ik;
  const unsigned walk_end = walk_k ? k_end : i_end;
  const unsigned search_end = walk_k ? i_end : k_end;
  unsigned found = walk_k ? ik + 1 : k_begin;
#pragma unroll 1
  for (unsigned walked = walk_k ? k_begin : ik + 1; walked < walk_end && found < search_end;
       ++walked) {
    const unsigned column = pattern.columns[walked];
    // The first probe is the next entry, as neighbouring rows tend to have the same columns.
    for (unsigned probe = found, beyond = search_end; found < beyond;
         probe = (found + beyond) / 2) {
      const unsigned other = pattern.columns[probe];
      if (other <= column) found = probe + 1;
      if (other >= column) beyond = probe;
      if (other == column) visit(walk_k ? probe : walked, walk_k ? walked : probe);
    }
  }
}

}  // namespace warpcheck::kernels::ilu0_kernel
