// A triangular solve in one launch.
//
// Each element of the result is its own flag: it holds `pending` until its value is stored. A level
// therefore costs one trip through the L2 cache, and no fence. Each of the two solves marks the
// other's result as pending.
#pragma once

#include <type_traits>

#include "ilu0/row_team.cuh"

namespace warpcheck::kernels::ilu0_kernel {

inline constexpr int solve_threads = 256;

template <class T>
using Bits = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

/// A NaN.
template <class T>
inline constexpr Bits<T> pending = ~Bits<T>{0};

__device__ inline float value_of(unsigned bits) { return __uint_as_float(bits); }
__device__ inline double value_of(unsigned long long bits) { return __longlong_as_double(bits); }
__device__ inline unsigned bits_of(float value) { return __float_as_uint(value); }
__device__ inline unsigned long long bits_of(double value) { return __double_as_longlong(value); }

/// result = inverses (scale rhs - blocks result), where null inverses stand for the identity.
template <class T>
struct Solve {
  Triangle triangle;
  unsigned* ticket;
  SmallDivisor n_var;
  const T* blocks;
  const T* inverses;
  T scale;
  const T* rhs;
  T* result;
  /// It may be rhs.
  T* next_result;
};

template <class T, int N>
__global__ void __launch_bounds__(solve_threads) solve(Solve<T> a) {
  constexpr int batch = batch_size<N>;
  const RowTeam<T, N> team(a.triangle, a.ticket, a.n_var);
  if (!team.has_slice()) return;
  auto* const result = reinterpret_cast<Bits<T>*>(a.result);
  const unsigned row = a.triangle.rows[team.position()];
  const unsigned end = a.triangle.block_ptr[team.position() + 1];
  unsigned next = team.active() ? a.triangle.block_ptr[team.position()] : end;
  const auto inverse = team.load(team.row_in(a.inverses, team.position()), a.inverses != nullptr);
  const T rhs = team.active() ? a.rhs[team.element(row)] : T{0};

  T sum = 0;
  for (unsigned gate = team.gate(); __any_sync(all_lanes, next < end); next += batch, gate = none) {
    unsigned columns[batch];
    BlockRow<T, N> blocks[batch];
    Bits<T> known[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const bool present = next + i < end;
      columns[i] = present ? a.triangle.columns[next + i] : 0;
      blocks[i] = team.load(team.row_in(a.blocks, next + i), present);
      known[i] = present ? pending<T> : 0;
    }
    while (gate != none && load_relaxed(result + std::uint64_t{gate} * team.n()) == pending<T>) {
    }
    for (bool waiting = true; __any_sync(all_lanes, waiting);) {
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        if (known[i] == pending<T>) known[i] = load_relaxed(result + team.element(columns[i]));
      }
      waiting = false;
#pragma unroll
      for (int i = 0; i < batch; ++i) waiting |= known[i] == pending<T>;
    }
#pragma unroll
    for (int i = 0; i < batch; ++i) sum += team.dot(blocks[i], value_of(known[i]));
  }

  T value = a.scale * rhs - sum;
  if (a.inverses != nullptr) value = team.dot(inverse, value);
  if (!team.active()) return;
  // A NaN from the input may have the bits of `pending`, and then becomes its neighbour.
  store_relaxed(result + team.element(row), min(bits_of(value), pending<T> - 1));
  a.next_result[team.element(row)] = value_of(pending<T>);
}

}  // namespace warpcheck::kernels::ilu0_kernel
