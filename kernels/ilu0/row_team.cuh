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

template <class T, int N>
using BlockRow = Packet<T, N == 0 ? max_block_size : N>;

template <class T>
struct RowInMemory {
  const T* first;
  int stride;
  bool wanted;

  __device__ T operator[](int c) const { return wanted ? first[c * stride] : T{0}; }
};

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
      for (int c = 0; c < n(); ++c) row[c] = first[c * stride];
    }
    return row;
  }

  /// Row `r` of a block of the factors; zeros unless `wanted`.
  __device__ Row load_row(const T* block, int r, bool wanted = true) const {
    Row row;
    for (int c = 0; c < n(); ++c) row[c] = 0;
    if (wanted) {
      for (int c = 0; c < n(); c += strip) {
        const Strip part = Strip::load(block + c * n() + r * strip);
        for (int i = 0; i < strip; ++i) row[c + i] = part[i];
      }
    }
    return row;
  }

  __device__ Row load(const T* block, bool wanted = true) const {
    return load_row(block, r_, wanted);
  }

  /// Like load, for a row that is only read. A large one is left in memory until then.
  __device__ auto fetch(const T* block, bool wanted) const {
    if constexpr (N == 0) {
      return RowInMemory<T>{block + r_, n(), wanted};
    } else {
      return load(block, wanted);
    }
  }

  __device__ void store(const Row& row, T* block) const {
    for (int c = 0; c < n(); c += strip) {
      Strip part;
      for (int i = 0; i < strip; ++i) part[i] = row[c + i];
      part.store(block + c * n() + r_ * strip);
    }
  }

  /// Asks for the team's range to be brought into the L2 cache.
  template <class Value>
  __device__ void prefetch(const Value* begin, const Value* end) const {
    constexpr int line = 128 / sizeof(Value);
#pragma unroll 1
    for (const Value* next = begin + r_ * line; next < end; next += n() * line) {
      prefetch_to_l2(next);
    }
  }

 private:
  /// A block of the factors is stored as strips of this many columns, each row by row, so that a
  /// team's widest accesses are contiguous.
  static constexpr int strip = N == 0 ? 1 : access_width(N * sizeof(T)) / sizeof(T);
  using Strip = Packet<T, strip>;

  int n_;
  int r_;
  bool has_slice_;
  bool active_ = false;
  unsigned position_ = 0;
  unsigned gate_ = none;
};

}  // namespace warpcheck::kernels::ilu0_kernel
