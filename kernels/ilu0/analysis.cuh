// The kernels that analyze a pattern. Each has one thread a block row.
#pragma once

#include "device/indices.cuh"
#include "device/waiting.cuh"
#include "ilu0/structure.cuh"

namespace warpcheck::kernels::ilu0_kernel {

struct FirstFaults {
  unsigned repeated_column;
  unsigned missing_diagonal;
};

struct Sorting {
  unsigned rows;
  IndexReader row_ptr;
  IndexReader col_ind;
  SortedPattern sorted;
  FirstFaults* faults;
};

__device__ inline void shell_sort(unsigned* keys, unsigned* values, unsigned count) {
  for (unsigned gap = count; gap > 1;) {
    gap = gap < 5 ? 1 : gap / 5 * 2 | 1;
    for (unsigned next = gap; next < count; ++next) {
      const unsigned key = keys[next];
      const unsigned value = values[next];
      unsigned hole = next;
      for (; hole >= gap && keys[hole - gap] > key; hole -= gap) {
        keys[hole] = keys[hole - gap];
        values[hole] = values[hole - gap];
      }
      keys[hole] = key;
      values[hole] = value;
    }
  }
}

static __global__ void sort_rows(Sorting a) {
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.rows) return;
  const unsigned begin = a.row_ptr[row];
  const unsigned end = a.row_ptr[row + 1];
  if (row == 0) a.sorted.row_ptr[0] = 0;
  a.sorted.row_ptr[row + 1] = end;

  bool ascending = true;
  unsigned diagonal = begin;
  bool has_diagonal = false;
#pragma unroll 1
  for (unsigned entry = begin, least = 0; entry < end; ++entry) {
    const unsigned column = a.col_ind[entry];
    a.sorted.columns[entry] = column;
    a.sorted.sources[entry] = entry;
    ascending &= column >= least;
    least = column + 1;
    diagonal += column < row;
    has_diagonal |= column == row;
  }
  a.sorted.diagonals[row] = diagonal;
  if (!has_diagonal) atomicMin(&a.faults->missing_diagonal, row);
  if (ascending) return;

  shell_sort(a.sorted.columns + begin, a.sorted.sources + begin, end - begin);
#pragma unroll 1
  for (unsigned entry = begin + 1; entry < end; ++entry) {
    if (a.sorted.columns[entry] == a.sorted.columns[entry - 1]) {
      atomicMin(&a.faults->repeated_column, row);
    }
  }
}

/// A number of rows and a number of blocks in one word, so that one atomic addition gives a row its
/// place among both.
struct Tally {
  unsigned long long word;

  __device__ static Tally one_row(unsigned blocks) { return {blocks | 1ULL << 32}; }
  __host__ __device__ unsigned rows() const { return word >> 32; }
  __host__ __device__ unsigned blocks() const { return static_cast<unsigned>(word); }
};

struct Levels {
  unsigned rows;
  bool upper;
  SortedPattern pattern;
  unsigned* ticket;
  /// For each row: its level, from 1, and 0 until that is known; a row of the level before that it
  /// needs; and what its level holds ahead of it.
  unsigned* levels;
  unsigned* parents;
  Tally* places;
  /// For each level, what it holds; and the number of levels.
  Tally* totals;
  unsigned* depth;

  __device__ unsigned length(unsigned row) const {
    return upper ? pattern.row_ptr[row + 1] - 1 - pattern.diagonals[row]
                 : pattern.diagonals[row] - pattern.row_ptr[row];
  }
  /// The columns of a row in this triangle come towards the diagonal.
  __device__ const unsigned* first_column(unsigned row) const {
    return pattern.columns + (upper ? pattern.row_ptr[row + 1] - 1 : pattern.row_ptr[row]);
  }
  __device__ int column_step() const { return upper ? -1 : 1; }
};

/// A row waits for the levels of the rows that it needs, some of which are in its own warp.
static __global__ void find_levels(Levels a) {
  const unsigned index = take_ticket(a.ticket) * blockDim.x + threadIdx.x;
  const bool active = index < a.rows;
  const unsigned row = !active ? 0 : a.upper ? a.rows - 1 - index : index;
  const unsigned length = a.length(row);
  const unsigned* column = a.first_column(row);

  unsigned highest = 0;
  unsigned parent = none;
  unsigned left = length;
  for (bool waiting = active; __any_sync(all_lanes, waiting);) {
    for (; waiting && left > 0; --left, column += a.column_step()) {
      const unsigned needed = *column;
      const unsigned level = load_relaxed(a.levels + needed);
      if (level == 0) break;
      if (level >= highest) parent = needed;
      highest = max(highest, level);
    }
    if (waiting && left == 0) {
      store_relaxed(a.levels + row, highest + 1);
      waiting = false;
    }
  }
  if (!active) return;
  const Tally place{atomicAdd(&a.totals[highest].word, Tally::one_row(length).word)};
  a.places[row] = place;
  a.parents[row] = parent;
  if (place.rows() == 0) atomicMax(a.depth, highest + 1);
}

struct LevelStart {
  unsigned position;
  unsigned block;
  unsigned slice;
};

struct Placing {
  Levels found;
  const LevelStart* starts;
  unsigned slice_rows;
  unsigned blocks;
  Triangle triangle;
  unsigned* upper_starts;
};

static __global__ void place_rows(Placing a) {
  const Levels& found = a.found;
  const Triangle& triangle = a.triangle;
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= found.rows) return;
  if (row == 0) {
    triangle.slices[triangle.slice_count] = {found.rows, none};
    triangle.block_ptr[found.rows] = a.blocks;
  }

  const LevelStart start = a.starts[found.levels[row] - 1];
  const Tally place = found.places[row];
  const unsigned position = start.position + place.rows();
  const unsigned block = start.block + place.blocks();
  triangle.rows[position] = row;
  triangle.block_ptr[position] = block;
  if (found.upper) a.upper_starts[row] = block;
  if (place.rows() % a.slice_rows == 0) {
    const unsigned parent = found.parents[row];
    triangle.slices[start.slice + place.rows() / a.slice_rows] = {
        position, parent == none ? none : found.parents[parent]};
  }

  const unsigned* column = found.first_column(row);
#pragma unroll 1
  for (unsigned i = 0, length = found.length(row); i < length; ++i, column += found.column_step()) {
    triangle.columns[block + i] = *column;
  }
}

struct Updates {
  unsigned rows;
  Structure structure;
};

static __global__ void find_updates(Updates a) {
  const Structure& s = a.structure;
  const unsigned position = blockIdx.x * blockDim.x + threadIdx.x;
  if (position >= a.rows) return;
  const unsigned row = s.lower.rows[position];
  const unsigned diagonal = s.pattern.diagonals[row];
  const unsigned end = s.pattern.row_ptr[row + 1];

  unsigned* mirrors = s.mirrors + s.lower.block_ptr[position];
  bool changes_off_diagonal = false;
#pragma unroll 1
  for (unsigned entry = s.pattern.row_ptr[row]; entry < diagonal; ++entry) {
    unsigned mirror = none;
    for_each_update(s.pattern, entry, end, [&](unsigned target, unsigned factor) {
      if (target == diagonal) mirror = factor;
      changes_off_diagonal |= target != diagonal;
    });
    *mirrors++ = mirror == none ? none : s.upper_block(s.pattern.columns[entry], mirror);
  }
  s.changes_off_diagonal[position] = changes_off_diagonal;
}

}  // namespace warpcheck::kernels::ilu0_kernel
