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
