// The factorization for narrow levels of rows that elimination changes throughout, as on a 27-point
// stencil. There a row's many updates are the critical path, and most of the card would be idle. So
// a whole warp takes a row, and its teams share the updates of each elimination.
#pragma once

#include "ilu0/factor.cuh"

namespace warpcheck::kernels::ilu0_kernel {

template <class T, int N>
class WarpFactorization {
 public:
  __device__ WarpFactorization(const Factorization<T>& a, unsigned position)
      : a_(a),
        s_(a.structure),
        team_(a.n_var),
        position_(position),
        plan_(s_.plans[position]),
        lower_begin_(s_.lower.block_ptr[position]),
        count_(s_.lower.block_ptr[position + 1] - lower_begin_),
        row_end_(plan_.first_entry + count_ + 1 + (plan_.upper_end - plan_.upper_begin)) {}

  __device__ void run() const {
#pragma unroll 1
    for (unsigned entry = plan_.first_entry + own_team(); is_member() && entry < row_end_;
         entry += teams) {
      const unsigned block = s_.pattern.blocks[entry];
      const T* const first = team_.block_at(a_.values, s_.sources[block]);
      team_.store(team_.gather(first + team_.r() * a_.strides.row, a_.strides.column, true),
                  factor(block));
    }
#pragma unroll 1
    for (unsigned first = 0; first < count_; first += warp_size) eliminate_from(first);
    __syncwarp();

    auto pivot = team_.load(factor(s_.first_diagonal + position_));
    const auto upper_at = [&](unsigned first) {
      return team_.load(factor(first + own_team()), has_share(first, plan_.upper_end));
    };
    auto upper = upper_at(plan_.upper_begin);
    const bool zero_pivot = team_.invert(pivot);
#pragma unroll 1
    for (unsigned first = plan_.upper_begin; first < plan_.upper_end; first += teams) {
      const auto following = upper_at(first + teams);
      upper = team_.product(pivot, upper);
      if (has_share(first, plan_.upper_end)) team_.store(upper, factor(first + own_team()));
      upper = following;
    }
    __syncwarp();
    if (lane() == 0) store_release(a_.done + position_, 1);
    if (own_team() > 0) return;
    team_.store(pivot, factor(s_.first_diagonal + position_));
    if (zero_pivot) atomicMin(a_.first_zero_pivot, s_.lower.rows[position_]);
  }

 private:
  static constexpr unsigned teams = warp_size / N;

  __device__ static unsigned lane() { return threadIdx.x % warp_size; }
  __device__ static unsigned own_team() { return lane() / N; }
  __device__ static bool is_member() { return own_team() < teams; }
  __device__ static bool has_share(unsigned first, unsigned end) {
    return is_member() && first + own_team() < end;
  }
  __device__ T* factor(unsigned block) const { return team_.block_at(a_.factors, block); }

  /// Each lane watches the row that one of up to 32 eliminations needs.
  __device__ void eliminate_from(unsigned first) const {
    const Elimination* const steps = s_.eliminations + lower_begin_ + first;
    const Elimination watched = first + lane() < count_ ? steps[lane()] : Elimination{};
    unsigned waiting = __ballot_sync(all_lanes, watched.targets != 0);
#pragma unroll 1
    for (unsigned left = waiting; left != 0; left &= left - 1) {
      const unsigned i = __ffs(left) - 1;
      const unsigned entry = plan_.first_entry + first + i;
      const Elimination step = steps[i];
      UpdateList updates(s_.pattern, step, entry, row_end_);
      Update own = next_share(updates);
      const unsigned left_block = s_.pattern.blocks[entry];
      if ((waiting >> i & 1) != 0) await_relaxed(a_.done + step.needed, lane() == 0);
      while ((waiting >> i & 1) != 0) {
        waiting = __ballot_sync(
            all_lanes, (waiting >> lane() & 1) != 0 && load_acquire(a_.done + watched.needed) == 0);
      }
      __syncwarp();

      const auto left_row = team_.load(factor(left_block));
#pragma unroll 1
      while (__any_sync(all_lanes, own.target != none)) {
        const unsigned target = own.target;
        auto row = team_.load(factor(target), target != none);
        const auto right = team_.load(factor(own.factor), target != none);
        own = next_share(updates);
        for (int c = 0; c < N; ++c) row[c] -= team_.dot(left_row, right[c]);
        if (target != none) team_.store(row, factor(target));
      }
    }
  }

  /// Takes an update for each team, and returns the blocks of this one's.
  __device__ Update next_share(UpdateList& updates) const {
    Update own;
#pragma unroll 1
    for (unsigned team = 0; team < teams; ++team) {
      const Update update = updates.next(s_.pattern);
      if (update.target == none) break;
      if (team == own_team()) own = update;
    }
    if (own.target == none) return own;
    return {s_.pattern.blocks[own.target], s_.pattern.blocks[own.factor]};
  }

  const Factorization<T>& a_;
  const Structure& s_;
  FactorTeam<T, N> team_;
  unsigned position_;
  RowPlan plan_;
  unsigned lower_begin_;
  unsigned count_;
  unsigned row_end_;
};

template <class T, int N>
__global__ void __launch_bounds__(factor_threads) factor_by_warps(Factorization<T> a) {
  const unsigned position =
      take_ticket(a.structure.ticket) * (blockDim.x / warp_size) + threadIdx.x / warp_size;
  if (position < a.structure.rows) WarpFactorization<T, N>(a, position).run();
}

}  // namespace warpcheck::kernels::ilu0_kernel
