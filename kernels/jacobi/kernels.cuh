// Block Jacobi. To invert and to apply, each block row has a team, and warps take rows in order.
#pragma once

#include "device/indices.cuh"
#include "preconditioner/block_team.cuh"

namespace warpcheck::kernels::jacobi_kernel {

struct Search {
  unsigned rows;
  IndexReader row_ptr;
  IndexReader col_ind;
  /// For each row, its diagonal block in the caller's values.
  unsigned* diagonals;
  FirstFaults* faults;
};

/// One thread a block row.
static __global__ void find_diagonals(Search a) {
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.rows) return;
  const unsigned end = a.row_ptr[row + 1];
  int found = 0;
#pragma unroll 1
  for (unsigned block = a.row_ptr[row]; block < end; ++block) {
    if (a.col_ind[block] != row) continue;
    a.diagonals[row] = block;
    ++found;
  }
  if (found == 1) return;
  atomicMin(found == 0 ? &a.faults->missing_diagonal : &a.faults->repeated_column, row);
}

struct Teams {
  unsigned rows;
  SmallDivisor n_var;
  unsigned per_warp;
  /// Of the caller's blocks and of the inverses alike.
  Strides strides;

  /// The row of this lane's team. It is `rows` or more in an idle lane.
  __device__ unsigned row() const {
    const unsigned warp = blockIdx.x * (blockDim.x / warp_size) + threadIdx.x / warp_size;
    const unsigned team = n_var.quotient(threadIdx.x % warp_size);
    return team < per_warp ? warp * per_warp + team : rows;
  }
};

template <class T>
struct Inversion {
  Teams teams;
  const unsigned* diagonals;
  const T* values;
  T* inverses;
  unsigned* first_zero_pivot;
};

template <class T, int N>
__global__ void invert(Inversion<T> a) {
  const BlockTeam<T, N> team(a.teams.n_var);
  const unsigned row = a.teams.row();
  const bool active = row < a.teams.rows;
  const int first = team.r() * a.teams.strides.row;
  const int stride = a.teams.strides.column;
  // Idle lanes invert a real block: dividing by zero would take the slow path.
  const unsigned block = a.diagonals[min(row, a.teams.rows - 1)];
  auto own = team.gather(team.block_at(a.values, block) + first, stride, true);
  const bool zero_pivot = team.invert(own);
  if (!active) return;
  T* const inverse = team.block_at(a.inverses, row) + first;
  for (int c = 0, at = 0; c < team.n(); ++c, at += stride) inverse[at] = own[c];
  if (zero_pivot) atomicMin(a.first_zero_pivot, row);
}

inline constexpr int large_block_warps = 4;

/// The same arithmetic for blocks of up to Capacity, whose size is not known at compile time. To
/// stay in registers, a row moves one place to the left at each step, and its finished entries come
/// in from the right. A warp's blocks go in and out through shared memory, in whole cache lines.
template <class T, int Capacity>
__global__ void __launch_bounds__(large_block_warps* warp_size) invert_large(Inversion<T> a) {
  __shared__ T staging[large_block_warps][warp_size * (Capacity + 1)];
  T* const staged = staging[threadIdx.x / warp_size];
  const BlockTeam<T, 0> team(a.teams.n_var);
  const int n = team.n();
  const unsigned lane = threadIdx.x % warp_size;
  const unsigned first_row = __shfl_sync(all_lanes, a.teams.row(), 0);
  if (first_row >= a.teams.rows) return;
  const unsigned blocks = min(a.teams.per_warp, a.teams.rows - first_row);
  const auto place = [&](unsigned block, unsigned entry) -> T& {
    return staged[(block * n + a.teams.n_var.quotient(entry)) * (Capacity + 1) +
                  a.teams.n_var.remainder(entry)];
  };
  for (unsigned block = 0; block < blocks; ++block) {
    const T* const from = team.block_at(a.values, a.diagonals[first_row + block]);
#pragma unroll 8
    for (int entry = lane; entry < n * n; entry += warp_size)
      place(block, entry) = __ldg(from + entry);
  }
  __syncwarp();

  // Idle lanes take a copy of a real block.
  const unsigned own_block = min(a.teams.n_var.quotient(lane), blocks - 1);
  const bool by_rows = a.teams.strides.column == 1;
  T* const own_row = &place(own_block, team.r() * a.teams.strides.row);
  const int stride = by_rows ? 1 : Capacity + 1;
  const auto own_entry = [&](int c) -> T& {
    const int at = c * stride;
    return own_row[at];
  };
  T row[Capacity];
#pragma unroll
  for (int c = 0; c < Capacity; ++c) row[c] = c < n ? own_entry(c) : T{0};
  T own_pivot = 1;
  T scale = 1;
#pragma unroll 1
  for (int step = 0; step < n; ++step) {
    const bool own = team.r() == step;
    const T pivot = team.from_lane(row[0], step);
    const T quotient = (own ? T{1} : row[0]) / pivot;
    own_pivot = own ? pivot : own_pivot;
    scale = own ? quotient : scale;
#pragma unroll
    for (int c = 1; c < Capacity; ++c) {
      const T above = team.from_lane(row[c], step);
      row[c - 1] = own ? row[c] : row[c] - quotient * above;
    }
    row[Capacity - 1] = own ? 1 : -quotient;
  }
  __syncwarp();
  if (a.teams.row() < a.teams.rows) {
#pragma unroll
    for (int c = 0; c < Capacity; ++c) {
      if (c >= Capacity - n) own_entry(c - (Capacity - n)) = row[c] * scale;
    }
    if (own_pivot == 0) atomicMin(a.first_zero_pivot, a.teams.row());
  }
  __syncwarp();
  for (unsigned block = 0; block < blocks; ++block) {
    T* const to = team.block_at(a.inverses, first_row + block);
    for (int entry = lane; entry < n * n; entry += warp_size) to[entry] = place(block, entry);
  }
}

template <class T>
struct Product {
  Teams teams;
  const T* inverses;
  const T* rhs;
  T relaxation;
  T* x;
};

/// A lane reads only the element of rhs that it writes in x, so the two may be one vector.
template <class T, int N>
__global__ void multiply(Product<T> a) {
  const BlockTeam<T, N> team(a.teams.n_var);
  const unsigned row = a.teams.row();
  const bool active = row < a.teams.rows;
  const T* const first = team.block_at(a.inverses, row) + team.r() * a.teams.strides.row;
  const auto own = team.refer(first, a.teams.strides.column, active);
  const T sum = team.dot(own, active ? a.rhs[team.element(row)] : T{0});
  if (active) a.x[team.element(row)] = a.relaxation * sum;
}

}  // namespace warpcheck::kernels::jacobi_kernel
