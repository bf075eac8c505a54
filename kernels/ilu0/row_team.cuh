// How the factorization and the solves map threads to data. A warp takes a slice, and each block
// row of the slice has a team of n_var lanes, of which lane r holds row r of every block.
//
// N is n_var for the sizes that have kernels of their own. For larger blocks it is 0, and the same
// code runs with loops that are not unrolled.
#pragma once

#include <cstdint>

#include "device/packet.cuh"
#include "device/waiting.cuh"
#include "ilu0/structure.cuh"

namespace warpcheck::kernels::ilu0_kernel {

inline constexpr int max_unrolled_size = 8;

/// The blocks of a row that are loaded together, ahead of the wait for the rows that they need.
template <int N>
inline constexpr int batch_size = N == 0 ? 1 : 3;

template <class T, int N>
using BlockRow = Packet<T, N == 0 ? max_block_size : N>;

template <class T, int N>
class RowTeam {
 public:
  using Row = BlockRow<T, N>;

  /// Every thread of the CTA must come here. Whole warps may be left without a slice.
  __device__ RowTeam(const Triangle& triangle, unsigned* ticket, SmallDivisor n_var)
      : n_(n_var.value), r_(n_var.remainder(threadIdx.x % warp_size)) {
    const unsigned slice = take_ticket(ticket) * (blockDim.x / warp_size) + threadIdx.x / warp_size;
    has_slice_ = slice < triangle.slice_count;
    if (!has_slice_) return;
    const Slice own = triangle.slices[slice];
    const unsigned end = triangle.slices[slice + 1].first;
    gate_ = own.gate;
    position_ = own.first + n_var.quotient(threadIdx.x % warp_size);
    active_ = position_ < end;
    position_ = min(position_, end - 1);
  }

  __device__ bool has_slice() const { return has_slice_; }
  /// Idle lanes take part in shuffles, and have the position of the slice's last row.
  __device__ bool active() const { return active_; }
  __device__ unsigned position() const { return position_; }
  __device__ unsigned gate() const { return gate_; }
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

  /// This lane's row of the product of two blocks, given its row of each.
  __device__ Row product(const Row& left, const Row& right) const {
    Row result;
    for (int c = 0; c < n(); ++c) result[c] = dot(left, right[c]);
    return result;
  }

  /// Where this lane's element of a block row's part of a vector lies, or its row of a block.
  __device__ std::uint64_t element(unsigned block_row) const {
    return std::uint64_t{block_row} * n() + r_;
  }
  template <class Value>
  __device__ Value* row_in(Value* blocks, unsigned block) const {
    return blocks + element(block) * n();
  }

  /// Zeros unless `wanted`. This is for the caller's values, which may have any alignment.
  __device__ Row gather(const T* first, int stride, bool wanted) const {
    Row row;
    for (int c = 0; c < n(); ++c) row[c] = 0;
    if (wanted) {
      for (int c = 0; c < n(); ++c) row[c] = first[c * stride];
    }
    return row;
  }

  /// These two are for the factors.
  __device__ Row load(const T* first, bool wanted = true) const {
    if constexpr (N == 0) {
      return gather(first, 1, wanted);
    } else {
      return wanted ? Row::load(first) : Row{};
    }
  }

  __device__ void store(const Row& row, T* first) const {
    if constexpr (N == 0) {
      for (int c = 0; c < n(); ++c) first[c] = row[c];
    } else {
      row.store(first);
    }
  }

 private:
  int n_;
  int r_;
  bool has_slice_;
  bool active_ = false;
  unsigned position_ = 0;
  unsigned gate_ = none;
};

}  // namespace warpcheck::kernels::ilu0_kernel
