// A triangular solve in one launch.
//
// Each element of the result is its own flag: it holds `pending` until its value is stored. A level
// therefore costs one trip through the L2 cache, and no fence. Each of the two solves marks the
// other's result as pending. Results are in level order, which keeps the polling coalesced.
#pragma once

#include <type_traits>

#include "ilu0/row_team.cuh"

namespace warpcheck::kernels::ilu0_kernel {

inline constexpr int solve_threads = 128;

template <class T>
using Bits = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

/// A NaN.
template <class T>
inline constexpr Bits<T> pending = ~Bits<T>{0};

__device__ inline float value_of(unsigned bits) { return __uint_as_float(bits); }
__device__ inline double value_of(unsigned long long bits) { return __longlong_as_double(bits); }
__device__ inline unsigned bits_of(float value) { return __float_as_uint(value); }
__device__ inline unsigned long long bits_of(double value) { return __double_as_longlong(value); }

template <class T>
struct Solve {
  Triangle triangle;
  unsigned* ticket;
  const unsigned* needs;
  SmallDivisor n_var;
  const T* factors;
  /// The inverted diagonal blocks; or null, as in the backward solve, for the identity.
  const T* inverses;
  /// For each position, where its part of rhs lies.
  const unsigned* inputs;
  const T* rhs;
  T* result;
  /// Null if the solve is one alone.
  T* other_result;
  /// x is null in the first of two solves.
  T relaxation;
  T* x;
};

/// Polls until no element of `known` is pending, in any lane of the warp.
template <class T, int N, int Batch>
__device__ void await_elements(const RowTeam<T, N>& team, const Bits<T>* result,
                               const unsigned (&needs)[Batch], Bits<T> (&known)[Batch],
                               unsigned& gate) {
  for (;;) {
#pragma unroll
    for (int i = 0; i < Batch; ++i) {
      if (known[i] == pending<T>) known[i] = load_relaxed(result + team.element(needs[i]));
    }
    unsigned missing = none;
#pragma unroll
    for (int i = 0; i < Batch; ++i) missing = known[i] == pending<T> ? needs[i] : missing;
    const unsigned waiting = __ballot_sync(all_lanes, missing != none);
    if (waiting == 0) return;
    if (gate == none) continue;

    // Short of the gate, the whole warp watches just that and one row that it lacks.
    missing = __shfl_sync(all_lanes, missing, 31 - __clz(waiting));
    bool open;
    bool arrived;
    do {
      open = load_relaxed(result + std::uint64_t{gate} * team.n()) != pending<T>;
      arrived = load_relaxed(result + std::uint64_t{missing} * team.n()) != pending<T>;
    } while (!open && !arrived);
    if (__any_sync(all_lanes, open)) gate = none;
  }
}

template <class T, int N>
__global__ void __launch_bounds__(solve_threads) solve(Solve<T> a) {
  // The blocks of a row that are loaded together, ahead of the wait for the rows that they need.
  constexpr int batch = 3;
  const RowTeam<T, N> team(a.triangle, a.ticket, a.n_var);
  if (!team.has_slice()) return;
  auto* const result = reinterpret_cast<Bits<T>*>(a.result);
  const bool forward = a.inverses != nullptr;
  const unsigned position = team.position();
  const unsigned input = a.inputs[position];
  const unsigned row = a.triangle.rows[position];
  const unsigned end = a.triangle.block_ptr[position + 1];
  const int length = team.active() ? end - a.triangle.block_ptr[position] : 0;
  const auto inverse = team.fetch(team.block_at(a.inverses, position), forward);
  T value = team.active() ? a.rhs[team.element(input)] : T{0};

  // The rows of a warp end together, so that the blocks that must wait longest share a batch.
  int left = batch;
  while (__any_sync(all_lanes, length > left)) left += batch;
  if (N == 0 || left > batch) {
    team.prefetch(a.needs + end - length, a.needs + end);
    team.prefetch(team.block_at(a.factors, end - length), team.block_at(a.factors, end));
  }
#pragma unroll 1
  for (unsigned gate = team.gate(); left > 0; left -= batch) {
    unsigned needs[batch];
    decltype(team.fetch(a.factors, true)) blocks[batch];
    Bits<T> known[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const bool present = left - i <= length;
      const unsigned block = end - left + i;
      needs[i] = present ? a.needs[block] : 0;
      blocks[i] = team.fetch(team.block_at(a.factors, block), present);
      known[i] = present ? pending<T> : 0;
    }
    await_elements(team, result, needs, known, gate);
#pragma unroll
    for (int i = 0; i < batch; ++i) value -= team.dot(blocks[i], value_of(known[i]));
  }

  if (forward) value = team.dot(inverse, value);
  if (!team.active()) return;
  // A NaN from the input may have the bits of `pending`, and then becomes its neighbour.
  store_relaxed(result + team.element(position), min(bits_of(value), pending<T> - 1));
  if (a.other_result != nullptr)
    a.other_result[team.element(forward ? position : input)] = value_of(pending<T>);
  if (a.x != nullptr) a.x[team.element(row)] = a.relaxation * value;
}

inline Grid warp_per_slice(const Triangle& triangle, int threads) {
  return thread_per_item(std::int64_t{triangle.slice_count} * warp_size, threads);
}

template <class T>
void start(const Solve<T>& arguments, cudaStream_t stream) {
  const Grid grid = warp_per_slice(arguments.triangle, solve_threads);
  with_block_size(arguments.n_var.value, [&](auto size) {
    launch("apply", solve<T, decltype(size)::value>, grid, stream, arguments);
  });
}

}  // namespace warpcheck::kernels::ilu0_kernel
