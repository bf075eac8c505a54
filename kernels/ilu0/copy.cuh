// The factors where there is no elimination, so that no row waits for another.
#pragma once

#include "ilu0/factor.cuh"

namespace warpcheck::kernels::ilu0_kernel {

/// Puts L in level order. Given a `first_zero_pivot` it also inverts the diagonal, and scales U by
/// that if there is one.
template <class T, int N>
__global__ void __launch_bounds__(factor_threads) copy_rows(Factorization<T> a) {
  const Structure& s = a.structure;
  const RowTeam<T, N> team(s.lower, s.ticket, a.n_var);
  if (!team.has_slice()) return;
  const auto original = [&](unsigned block, bool wanted = true) {
    const T* const first = team.block_at(a.values, wanted ? s.sources[block] : 0);
    return team.gather(first + team.r() * a.strides.row, a.strides.column, wanted);
  };
  const unsigned position = team.position();
  const unsigned lower_end = team.active() ? s.lower.block_ptr[position + 1] : 0;
#pragma unroll 1
  for (unsigned block = s.lower.block_ptr[position]; block < lower_end; ++block)
    team.store(original(block), team.block_at(a.factors, block));
  if (a.first_zero_pivot == nullptr) return;

  const unsigned row = s.lower.rows[position];
  auto pivot = original(s.first_diagonal + position);
  if (team.invert(pivot) && team.active()) atomicMin(a.first_zero_pivot, row);
  if (team.active()) team.store(pivot, team.block_at(a.factors, s.first_diagonal + position));
  if (s.upper.block_ptr == nullptr) return;

  const unsigned* const range = s.upper.block_ptr + s.upper.positions[row];
  const unsigned end = team.active() ? range[1] : 0;
#pragma unroll 1
  for (unsigned block = range[0]; __any_sync(all_lanes, block < end); ++block) {
    const auto scaled = team.product(pivot, original(block, block < end));
    if (block < end) team.store(scaled, team.block_at(a.factors, block));
  }
}

}  // namespace warpcheck::kernels::ilu0_kernel
