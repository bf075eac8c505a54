// The factorization in one launch. For block row i, once the rows k that it needs are done:
//
//   A(i, j) -= A(i, k) U(k, j)  for each stored j > k, in ascending k
//   L(i, k) = A(i, k),  D(i) = A(i, i),  U(i, j) = D(i)^-1 A(i, j)
//
// Other rows read only U, which a flag for each row publishes.
#pragma once

#include "ilu0/row_team.cuh"

namespace warpcheck::kernels::ilu0_kernel {

inline constexpr int factor_threads = 64;

template <class T>
struct Factorization {
  Structure structure;
  SmallDivisor n_var;
  const T* values;
  Strides strides;
  T* factors;
  /// For each position in L; 0 at first.
  unsigned* done;
  /// `none` at first.
  unsigned* first_zero_pivot;
};

/// Returns when, in each lane that wants it, the flag is set. The warp polls as one: lanes that
/// leave a spin loop at different times stay apart, and every later shuffle then pays for it.
///
/// The acquiring load must itself end the loop. The ptxas of CUDA 13.0 drops one whose result is
/// unused, and with it the condition under which it empties the L1 cache.
__device__ inline void await(const unsigned* flag, bool wanted) {
  while (__any_sync(all_lanes, wanted)) wanted = wanted && load_acquire(flag) == 0;
}

/// The same for a long wait that orders nothing, and so leaves the L1 cache to other warps.
__device__ inline void await_relaxed(const unsigned* flag, bool wanted) {
  while (__any_sync(all_lanes, wanted)) wanted = wanted && load_relaxed(flag) == 0;
}

template <class T, int N>
class RowFactorization {
 public:
  using Row = BlockRow<T, N>;

  __device__ RowFactorization(const Factorization<T>& a, const RowTeam<T, N>& team)
      : a_(a),
        s_(a.structure),
        team_(team),
        plan_(s_.plans[team.position()]),
        diagonal_(s_.first_diagonal + team.position()),
        lower_begin_(s_.lower.block_ptr[team.position()]),
        lower_end_(team.active() ? s_.lower.block_ptr[team.position() + 1] : lower_begin_),
        upper_end_(team.active() ? plan_.upper_end : plan_.upper_begin),
        changed_(team.active() && plan_.changes_off_diagonal) {}

  __device__ void run() const {
    if (__any_sync(all_lanes, changed_)) eliminate_in_memory();
    Row pivot[1];
    Row uppers[batch];
    load_batch(diagonal_, diagonal_ + 1, pivot);
    load_batch(plan_.upper_begin, upper_end_, uppers);
    eliminate_in_registers(pivot[0]);
    const bool zero_pivot = team_.invert(pivot[0]);
    for (unsigned next = plan_.upper_begin;;) {
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        const Row scaled = team_.product(pivot[0], uppers[i]);
        if (next + i < upper_end_) team_.store(scaled, factor(next + i));
      }
      next += batch;
      if (!__any_sync(all_lanes, next < upper_end_)) break;
      load_batch(next, upper_end_, uppers);
    }

    __syncwarp();
    if (!team_.active()) return;
    if (team_.r() == 0) store_release(a_.done + team_.position(), 1);
    team_.store(pivot[0], factor(diagonal_));
    if (zero_pivot) atomicMin(a_.first_zero_pivot, s_.lower.rows[team_.position()]);
  }

 private:
  /// The blocks of a row that are loaded together.
  static constexpr int batch = N == 0 ? 1 : 3;
  static constexpr int turns = N == 0 ? 1 : (batch + N - 1) / N;

  __device__ T* factor(unsigned block) const { return team_.block_at(a_.factors, block); }

  /// This lane's rows of the blocks from `next`, as the caller gave them; zeros from `end`.
  template <int Count>
  __device__ void load_originals(unsigned next, unsigned end, Row (&rows)[Count]) const {
    unsigned sources[Count];
#pragma unroll
    for (int i = 0; i < Count; ++i) sources[i] = next + i < end ? s_.sources[next + i] : 0;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      rows[i] = team_.gather(team_.block_at(a_.values, sources[i]) + team_.r() * a_.strides.row,
                             a_.strides.column, next + i < end);
    }
  }

  /// The same, as elimination has left them.
  template <int Count>
  __device__ void load_batch(unsigned next, unsigned end, Row (&rows)[Count]) const {
    if (!changed_) return load_originals(next, end, rows);
#pragma unroll
    for (int i = 0; i < Count; ++i) rows[i] = team_.load(factor(next + i), next + i < end);
  }

  __device__ void copy_batch(unsigned next, unsigned end, Row (&rows)[batch]) const {
    load_originals(next, end, rows);
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      if (next + i < end) team_.store(rows[i], factor(next + i));
    }
  }

  /// For rows where only the diagonal changes. It also stores the row's part of L.
  __device__ void eliminate_in_registers(Row& pivot) const {
    const unsigned end = changed_ ? lower_begin_ : lower_end_;
    for (unsigned next = lower_begin_; __any_sync(all_lanes, next < end); next += batch) {
      Row lefts[batch];
      unsigned mirrors[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i) mirrors[i] = next + i < end ? s_.mirrors[next + i] : none;
      copy_batch(next, end, lefts);

      // The lanes of a team share the waiting.
      const unsigned* flags[turns];
      bool wanted[turns];
#pragma unroll
      for (int turn = 0; turn < turns; ++turn) {
        const unsigned block = next + turn * N + team_.r();
        wanted[turn] = block < min(end, next + batch) && s_.mirrors[block] != none;
        flags[turn] = a_.done + (wanted[turn] ? s_.needs[block] : 0);
      }
      if (!__any_sync(all_lanes, next + batch < end)) {
        await_relaxed(a_.done + team_.gate(), wanted[0] && team_.gate() != none);
      }
#pragma unroll
      for (int turn = 0; turn < turns; ++turn) await(flags[turn], wanted[turn]);
      __syncwarp();

      Row rights[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        rights[i] = team_.load(factor(mirrors[i]), mirrors[i] != none);
      }
#pragma unroll
      for (int i = 0; i < batch; ++i) subtract_product(lefts[i], rights[i], pivot);
    }
  }

  /// For the other rows, which work in their places in the factors.
  __device__ void eliminate_in_memory() const {
#pragma unroll 1
    for (int part = 0; changed_ && part < 3; ++part) {
      const unsigned begin = part == 0 ? lower_begin_ : part == 1 ? diagonal_ : plan_.upper_begin;
      const unsigned end = part == 0 ? lower_end_ : part == 1 ? diagonal_ + 1 : upper_end_;
      Row rows[batch];
#pragma unroll 1
      for (unsigned next = begin; next < end; next += batch) copy_batch(next, end, rows);
    }
    const unsigned count = changed_ ? lower_end_ - lower_begin_ : 0;
    const unsigned row_end = plan_.first_entry + count + 1 + (upper_end_ - plan_.upper_begin);
    const auto step_at = [&](unsigned i) {
      return i < count ? s_.eliminations[lower_begin_ + i] : Elimination{};
    };
    Elimination following = step_at(0);
#pragma unroll 1
    for (unsigned i = 0; __any_sync(all_lanes, i < count); ++i) {
      const Elimination step = following;
      following = step_at(i + 1);
      if (__any_sync(all_lanes, step.targets != 0)) eliminate(step, plan_.first_entry + i, row_end);
    }
  }

  __device__ void eliminate(Elimination step, unsigned entry, unsigned row_end) const {
    const unsigned* blocks = s_.pattern.blocks;
    const bool wanted = step.targets != 0;
    const unsigned left_block = wanted ? blocks[entry] : 0;
    UpdateList list(s_.pattern, step, entry, row_end);

    // The blocks of the next batch of updates.
    unsigned target_blocks[batch];
    unsigned factor_blocks[batch];
    const auto look_up = [&] {
      Update updates[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i) updates[i] = list.next(s_.pattern);
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        target_blocks[i] = updates[i].target == none ? none : blocks[updates[i].target];
        factor_blocks[i] = updates[i].target == none ? none : blocks[updates[i].factor];
      }
    };

    look_up();
    const Row left = team_.load(factor(left_block), wanted);
    await(a_.done + step.needed, wanted);
#pragma unroll 1
    do {
      unsigned places[batch];
      Row targets[batch];
      Row rights[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        places[i] = target_blocks[i];
        targets[i] = team_.load(factor(places[i]), places[i] != none);
        rights[i] = team_.load(factor(factor_blocks[i]), places[i] != none);
      }
      look_up();
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        subtract_product(left, rights[i], targets[i]);
        if (places[i] != none) team_.store(targets[i], factor(places[i]));
      }
    } while (__any_sync(all_lanes, target_blocks[0] != none));
  }

  __device__ void subtract_product(const Row& left, const Row& right, Row& from) const {
    for (int c = 0; c < team_.n(); ++c) from[c] -= team_.dot(left, right[c]);
  }

  const Factorization<T>& a_;
  const Structure& s_;
  const RowTeam<T, N>& team_;
  RowPlan plan_;
  /// Blocks of the factors. An idle lane has none but the diagonal.
  unsigned diagonal_;
  unsigned lower_begin_;
  unsigned lower_end_;
  unsigned upper_end_;
  bool changed_;
};

template <class T, int N>
__global__ void __launch_bounds__(factor_threads) factor(Factorization<T> a) {
  const RowTeam<T, N> team(a.structure.lower, a.structure.ticket, a.n_var);
  if (team.has_slice()) RowFactorization<T, N>(a, team).run();
}

}  // namespace warpcheck::kernels::ilu0_kernel
