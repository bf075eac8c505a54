// The factorization in one launch. For block row i, once the rows k that it needs are done:
//
//   A(i, j) -= A(i, k) U(k, j)  for each stored j > k, in ascending k
//   L(i, k) = A(i, k),  D(i) = A(i, i),  U(i, j) = D(i)^-1 A(i, j)
//
// Other rows read only U, which a flag for each row publishes.
#pragma once

#include "ilu0/row_team.cuh"

namespace warpcheck::kernels::ilu0_kernel {

inline constexpr int factor_threads = 128;

template <class T>
struct Factorization {
  Structure structure;
  SmallDivisor n_var;
  const T* values;
  /// Between the rows, and between the columns, of a block of `values`.
  int row_stride;
  int column_stride;
  T* lower;
  T* inverses;
  T* upper;
  /// For each row; 0 at first.
  unsigned* done;
  /// `none` at first.
  unsigned* first_zero_pivot;
};

/// Polls without ordering, since each acquiring load empties the L1 cache.
__device__ inline void await(const unsigned* flag) {
  while (load_relaxed(flag) == 0) {
  }
  load_acquire(flag);
}

template <class T, int N>
class RowFactorization {
 public:
  using Row = BlockRow<T, N>;

  __device__ RowFactorization(const Factorization<T>& a, const RowTeam<T, N>& team)
      : a_(a),
        s_(a.structure),
        team_(team),
        row_(s_.lower.rows[team.position()]),
        lower_start_(s_.lower.block_ptr[team.position()]),
        upper_start_(s_.upper_starts[row_]),
        diagonal_(s_.pattern.diagonals[row_]),
        begin_(team.active() ? s_.pattern.row_ptr[row_] : diagonal_),
        end_(team.active() ? s_.pattern.row_ptr[row_ + 1] : diagonal_),
        changed_(team.active() && s_.changes_off_diagonal[team.position()]) {}

  __device__ void run() const {
    Row pivot = original(diagonal_, true);
    if (changed_) update_off_diagonal();
    Row uppers[batch];
    load_batch(diagonal_ + 1, end_, uppers);
    update_diagonal(pivot);
    const bool zero_pivot = invert(pivot);
    for (unsigned next = diagonal_ + 1;;) {
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        const Row scaled = team_.product(pivot, uppers[i]);
        if (next + i < end_) team_.store(scaled, factor_row(next + i));
      }
      next += batch;
      if (!__any_sync(all_lanes, next < end_)) break;
      load_batch(next, end_, uppers);
    }

    __syncwarp();
    if (!team_.active()) return;
    if (team_.r() == 0) store_release(a_.done + row_, 1);
    team_.store(pivot, team_.row_in(a_.inverses, team_.position()));
    if (zero_pivot) atomicMin(a_.first_zero_pivot, row_);
  }

 private:
  static constexpr int batch = batch_size<N>;

  /// This lane's row of an entry of A.
  __device__ const T* original_row(unsigned entry) const {
    return a_.values + std::uint64_t{s_.pattern.sources[entry]} * (team_.n() * team_.n()) +
           team_.r() * a_.row_stride;
  }
  __device__ Row original(unsigned entry, bool wanted) const {
    return team_.gather(original_row(wanted ? entry : diagonal_), a_.column_stride, wanted);
  }

  /// Its place in L or U.
  __device__ T* factor_row(unsigned entry) const {
    return entry < diagonal_ ? team_.row_in(a_.lower, lower_start_ + (entry - begin_))
                             : team_.row_in(a_.upper, upper_start_ + (end_ - 1 - entry));
  }

  /// The entries from `next`, as elimination has left them; zeros from `end`.
  __device__ void load_batch(unsigned next, unsigned end, Row (&rows)[batch]) const {
    const T* firsts[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const unsigned entry = next + i < end ? next + i : diagonal_;
      firsts[i] = changed_ ? factor_row(entry) : original_row(entry);
    }
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      rows[i] = team_.gather(firsts[i], changed_ ? 1 : a_.column_stride, next + i < end);
    }
  }

  /// Works in the row's places in L and U. Each lane goes alone, as teams meet different patterns.
  __device__ void update_off_diagonal() const {
    const int n = team_.n();
#pragma unroll 1
    for (unsigned entry = begin_; entry < end_; ++entry) {
      if (entry != diagonal_) team_.store(original(entry, true), factor_row(entry));
    }
#pragma unroll 1
    for (unsigned entry = begin_; entry < diagonal_; ++entry) {
      const unsigned k = s_.pattern.columns[entry];
      const Row left = team_.load(factor_row(entry));
      const unsigned mirrored_entries = s_.upper_block(k, 0);
      await(a_.done + k);
      for_each_update(s_.pattern, entry, end_, [&](unsigned target, unsigned factor) {
        if (target == diagonal_) return;
        const T* right = a_.upper + std::uint64_t{mirrored_entries - factor} * (n * n);
        Row row = team_.load(factor_row(target));
        for (int m = 0; m < n; ++m) {
          const Row right_row = team_.load(right + m * n);
          for (int c = 0; c < n; ++c) row[c] -= left[m] * right_row[c];
        }
        team_.store(row, factor_row(target));
      });
    }
  }

  /// Also stores the row's part of L.
  __device__ void update_diagonal(Row& pivot) const {
    unsigned gate = team_.gate();
    for (unsigned next = begin_; __any_sync(all_lanes, next < diagonal_); next += batch) {
      const unsigned block = lower_start_ + (next - begin_);
      Row lefts[batch];
      unsigned mirrors[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i)
        mirrors[i] = next + i < diagonal_ ? s_.mirrors[block + i] : none;
      load_batch(next, diagonal_, lefts);
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        if (next + i < diagonal_ && !changed_) team_.store(lefts[i], factor_row(next + i));
      }

      // The lanes of a team share the waiting.
      const unsigned* needed = s_.lower.columns + block;
      const int count = next < diagonal_ ? min(diagonal_ - next, unsigned{batch}) : 0;
#pragma unroll 1
      for (int i = team_.r(); i < count; i += team_.n()) {
        const unsigned* flag = a_.done + needed[i];
        while (gate != none && load_relaxed(a_.done + gate) == 0) {
        }
        gate = none;
        await(flag);
      }
      __syncwarp();

      Row rights[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        rights[i] = team_.load(team_.row_in(a_.upper, mirrors[i]), mirrors[i] != none);
      }
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        const Row change = team_.product(lefts[i], rights[i]);
        for (int c = 0; c < team_.n(); ++c) pivot[c] -= change[c];
      }
    }
  }

  /// Gauss-Jordan in place; returns whether this lane's pivot was zero. The multipliers are true
  /// quotients, so that equal rows cancel exactly, and each row is scaled only at the end.
  __device__ bool invert(Row& row) const {
    T own_pivot = 1;
    T scale = 1;
    constexpr int unrolled = N == 0 ? 1 : N;
#pragma unroll unrolled
    for (int step = 0; step < team_.n(); ++step) {
      const bool own = team_.r() == step;
      const T pivot = team_.from_lane(row[step], step);
      const T quotient = (own ? T{1} : row[step]) / pivot;
      own_pivot = own ? pivot : own_pivot;
      scale = own ? quotient : scale;
      row[step] = own ? 1 : 0;
      for (int c = 0; c < team_.n(); ++c) {
        const T above = team_.from_lane(row[c], step);
        if (!own) row[c] -= quotient * above;
      }
    }
    for (int c = 0; c < team_.n(); ++c) row[c] *= scale;
    return own_pivot == 0;
  }

  const Factorization<T>& a_;
  const Structure& s_;
  const RowTeam<T, N>& team_;
  unsigned row_;
  unsigned lower_start_;
  unsigned upper_start_;
  /// Entries of the sorted pattern. An idle lane has none but the diagonal.
  unsigned diagonal_;
  unsigned begin_;
  unsigned end_;
  bool changed_;
};

template <class T, int N>
__global__ void __launch_bounds__(factor_threads) factor(Factorization<T> a) {
  const RowTeam<T, N> team(a.structure.lower, a.structure.ticket, a.n_var);
  if (team.has_slice()) RowFactorization<T, N>(a, team).run();
}

}  // namespace warpcheck::kernels::ilu0_kernel
