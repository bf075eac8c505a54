// Arithmetic on dense blocks by a team of n_var lanes, of which lane r holds row r of every block.
// A warp has 32 / n_var teams, and all of its lanes must make each call that shuffles.
//
// N is n_var for the sizes that have kernels of their own. For larger blocks it is 0, and the same
// code runs with loops that are not unrolled.
#pragma once

#include <cstdint>

#include "device/launch.cuh"
#include "device/packet.cuh"
#include "preconditioner/method.hpp"

namespace warpcheck::kernels {

inline constexpr int max_unrolled_size = 8;

template <class T, int N>
using BlockRow = Packet<T, N == 0 ? max_block_size : N>;

template <class T>
struct RowInMemory {
  const T* first;
  int stride;
  bool wanted;

  __device__ T operator[](int c) const {
    const int at = c * stride;
    return wanted ? first[at] : T{0};
  }
};

/// Calls `use` with the N of the kernels for this block size.
template <class Use>
void with_block_size(int n_var, const Use& use) {
  with_constant<0, max_unrolled_size>(n_var <= max_unrolled_size ? n_var : 0, use);
}

template <class T, int N>
class BlockTeam {
 public:
  using Row = BlockRow<T, N>;

  __device__ explicit BlockTeam(SmallDivisor n_var)
      : n_(n_var.value), r_(n_var.remainder(threadIdx.x % warp_size)) {}

  __device__ int n() const { return N == 0 ? n_ : N; }
  __device__ int r() const { return r_; }

  /// `value` as the team's lane `lane` has it.
  __device__ T from_lane(T value, int lane) const {
    return __shfl_sync(all_lanes, value, threadIdx.x - r_ + lane);
  }

  /// This lane's row times the vector whose element r is in lane r.
  __device__ T dot(const Row& row, T element) const {
    T sum = row[0] * from_lane(element, 0);
    for (int c = 1; c < n(); ++c) sum += row[c] * from_lane(element, c);
    return sum;
  }

  __device__ T dot(const RowInMemory<T>& row, T element) const {
    constexpr int together = 8;
    T sum = 0;
    for (int first = 0; first < n(); first += together) {
      T values[together];
#pragma unroll
      for (int i = 0; i < together; ++i) values[i] = first + i < n() ? row[first + i] : T{0};
#pragma unroll
      for (int i = 0; i < together; ++i)
        sum += values[i] * from_lane(element, min(first + i, n() - 1));
    }
    return sum;
  }

  /// This lane's row of the product of two blocks, given its row of each.
  __device__ Row product(const Row& left, const Row& right) const {
    Row result;
    for (int c = 0; c < n(); ++c) result[c] = dot(left, right[c]);
    return result;
  }

  /// Where this lane's element of a vector lies, for a block row or a position.
  __device__ std::uint64_t element(unsigned index) const { return std::uint64_t{index} * n() + r_; }

  template <class Value>
  __device__ Value* block_at(Value* blocks, unsigned block) const {
    return blocks + std::uint64_t{block} * (n() * n());
  }

  /// Zeros unless `wanted`. This is for the caller's values, which may have any alignment.
  __device__ Row gather(const T* first, int stride, bool wanted) const {
    Row row;
    for (int c = 0; c < n(); ++c) row[c] = 0;
    if (wanted) {
      for (int c = 0, at = 0; c < n(); ++c, at += stride) row[c] = first[at];
    }
    return row;
  }

  /// Like gather, for a row that is only read. A large one is left in memory until then.
  __device__ auto refer(const T* first, int stride, bool wanted) const {
    if constexpr (N == 0) {
      return RowInMemory<T>{first, stride, wanted};
    } else {
      return gather(first, stride, wanted);
    }
  }

  /// Gauss-Jordan in place; returns whether this lane's pivot was zero. The multipliers are true
  /// quotients, so that equal rows cancel exactly, and each row is scaled only at the end.
  __device__ bool invert(Row& row) const {
    T own_pivot = 1;
    T scale = 1;
    constexpr int unrolled = N == 0 ? 1 : N;
#pragma unroll unrolled
    for (int step = 0; step < n(); ++step) {
      const bool own = r() == step;
      const T pivot = from_lane(row[step], step);
      const T quotient = (own ? T{1} : row[step]) / pivot;
      own_pivot = own ? pivot : own_pivot;
      scale = own ? quotient : scale;
      row[step] = own ? 1 : 0;
      for (int c = 0; c < n(); ++c) {
        const T above = from_lane(row[c], step);
        if (!own) row[c] -= quotient * above;
      }
    }
    for (int c = 0; c < n(); ++c) row[c] *= scale;
    return own_pivot == 0;
  }

 private:
  int n_;
  int r_;
};

}  // namespace warpcheck::kernels
