// The kernels that analyze a pattern. All but rank_rows have one thread a block row.
#pragma once

#include "device/indices.cuh"
#include "device/waiting.cuh"
#include "ilu0/structure.cuh"

namespace warpcheck::kernels::ilu0_kernel {

struct Sorting {
  unsigned rows;
  IndexReader row_ptr;
  IndexReader col_ind;
  SortedPattern sorted;
  /// For each entry, its block in the caller's values.
  unsigned* sources;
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
    a.sources[entry] = entry;
    ascending &= column >= least;
    least = column + 1;
    diagonal += column < row;
    has_diagonal |= column == row;
  }
  a.sorted.diagonals[row] = diagonal;
  if (!has_diagonal) atomicMin(&a.faults->missing_diagonal, row);
  if (ascending) return;

  shell_sort(a.sorted.columns + begin, a.sources + begin, end - begin);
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
  /// The entries of a row in this triangle go towards the diagonal.
  __device__ unsigned first_entry(unsigned row) const {
    return upper ? pattern.row_ptr[row + 1] - 1 : pattern.row_ptr[row];
  }
  __device__ int entry_step() const { return upper ? -1 : 1; }
  /// Rows in an order that has each after those that it needs.
  __device__ unsigned row_at(unsigned index) const { return upper ? rows - 1 - index : index; }
};

/// A row waits for the levels of the rows that it needs, some of which are in its own warp.
static __global__ void find_levels(Levels a) {
  const unsigned index = take_ticket(a.ticket) * blockDim.x + threadIdx.x;
  const bool active = index < a.rows;
  const unsigned row = active ? a.row_at(index) : 0;
  const unsigned* column = a.pattern.columns + a.first_entry(row);

  unsigned highest = 0;
  unsigned parent = none;
  unsigned left = a.length(row);
  for (bool waiting = active; __any_sync(all_lanes, waiting);) {
    for (; waiting && left > 0; --left, column += a.entry_step()) {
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
  if (active) a.parents[row] = parent;
}

/// One CTA goes through all rows, so that each level lists its rows nearly in their own order.
/// Neighbours then stay neighbours, and a warp's accesses to the vectors fall in few cache lines.
static __global__ void rank_rows(Levels a) {
#pragma unroll 1
  for (unsigned first = 0; first < a.rows; first += blockDim.x) {
    if (first + threadIdx.x < a.rows) {
      const unsigned row = a.row_at(first + threadIdx.x);
      const unsigned level = a.levels[row];
      const Tally place{atomicAdd(&a.totals[level - 1].word, Tally::one_row(a.length(row)).word)};
      a.places[row] = place;
      if (place.rows() == 0) atomicMax(a.depth, level);
    }
    __syncthreads();
  }
}

struct LevelStart {
  unsigned position;
  unsigned block;
  unsigned slice;
};

struct Placing {
  Levels found;
  const LevelStart* starts;
  const unsigned* entry_sources;
  unsigned slice_rows;
  unsigned end_block;
  Triangle triangle;
  unsigned* sources;
  unsigned* needs;

  __device__ unsigned position(unsigned row) const {
    return starts[found.levels[row] - 1].position + found.places[row].rows();
  }
};

static __global__ void place_rows(Placing a) {
  const Levels& found = a.found;
  const Triangle& triangle = a.triangle;
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= found.rows) return;
  if (row == 0) {
    triangle.slices[triangle.slice_count] = {found.rows, none};
    triangle.block_ptr[found.rows] = a.end_block;
  }

  const LevelStart start = a.starts[found.levels[row] - 1];
  const Tally place = found.places[row];
  const unsigned position = start.position + place.rows();
  const unsigned begin = start.block + place.blocks();
  const unsigned end = begin + found.length(row);
  triangle.rows[position] = row;
  triangle.positions[row] = position;
  triangle.block_ptr[position] = begin;
  if (place.rows() % a.slice_rows == 0) {
    const unsigned parent = found.parents[row];
    const unsigned gate = parent == none ? none : found.parents[parent];
    triangle.slices[start.slice + place.rows() / a.slice_rows] = {
        position, gate == none ? none : a.position(gate)};
  }

  // While the row is sorted, `needs` holds levels and `sources` holds entries. Sorting by position
  // would let the order of summation depend on how rank_rows was scheduled.
#pragma unroll 1
  for (unsigned block = begin, entry = found.first_entry(row); block < end; ++block) {
    a.needs[block] = found.levels[found.pattern.columns[entry]];
    a.sources[block] = entry;
    entry += found.entry_step();
  }
  shell_sort(a.needs + begin, a.sources + begin, end - begin);
#pragma unroll 1
  for (unsigned block = begin; block < end; ++block) {
    const unsigned entry = a.sources[block];
    found.pattern.blocks[entry] = block;
    a.needs[block] = a.position(found.pattern.columns[entry]);
    a.sources[block] = a.entry_sources[entry];
  }
}

struct Planning {
  unsigned rows;
  Updates updates;
  const unsigned* entry_sources;
  Structure structure;
  /// Counts the rows that elimination changes off the diagonal.
  unsigned* changed_rows;
};

static __global__ void place_diagonals(Planning a) {
  const Structure& s = a.structure;
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.rows) return;
  const unsigned position = s.lower.positions[row];
  s.pattern.blocks[s.pattern.diagonals[row]] = s.first_diagonal + position;
  s.sources[s.first_diagonal + position] = a.entry_sources[s.pattern.diagonals[row]];
  if (s.lower_positions != nullptr) s.lower_positions[s.upper.positions[row]] = position;
}

static __global__ void plan_rows(Planning a) {
  const Structure& s = a.structure;
  const SortedPattern& pattern = s.pattern;
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.rows) return;
  const unsigned position = s.lower.positions[row];
  const unsigned upper_position = s.upper.positions[row];
  const unsigned begin = pattern.row_ptr[row];
  const unsigned diagonal = pattern.diagonals[row];
  const unsigned end = pattern.row_ptr[row + 1];

  unsigned elimination = s.lower.block_ptr[position];
  bool changes_off_diagonal = false;
#pragma unroll 1
  for (unsigned entry = begin; entry < diagonal; ++entry) {
    const unsigned k = pattern.columns[entry];
    Elimination step{0, 0, pattern.diagonals[k] + 1, s.lower.positions[k]};
    unsigned mirror = none;
    bool fits = true;
    for (UpdateSearch search(pattern, entry, end);;) {
      const auto [target, factor] = search.next(pattern);
      if (target == none) break;
      if (target == diagonal) mirror = pattern.blocks[factor];
      changes_off_diagonal |= target != diagonal && a.updates == Updates::all;
      fits &= target - entry - 1 < 32 && factor - step.first_factor < 32;
      step.targets |= fits ? 1U << (target - entry - 1) : 1;
      step.factors = fits ? step.factors | 1U << (factor - step.first_factor) : 0;
    }
    s.mirrors[pattern.blocks[entry]] = mirror;
    if (a.updates == Updates::all) s.eliminations[elimination++] = step;
  }
  s.plans[position] = {s.upper.block_ptr[upper_position], s.upper.block_ptr[upper_position + 1],
                       begin, changes_off_diagonal};
  if (changes_off_diagonal) atomicAdd(a.changed_rows, 1);
}

}  // namespace warpcheck::kernels::ilu0_kernel
