// How the factorization and the solves map threads to data. A warp takes a slice, and each block
// row of the slice has a team.
#pragma once

#include "device/waiting.cuh"
#include "ilu0/structure.cuh"
#include "preconditioner/block_team.cuh"

namespace warpcheck::kernels::ilu0_kernel {

/// A team that reads and writes blocks of the factors.
template <class T, int N>
class FactorTeam : public BlockTeam<T, N> {
 public:
  using Row = BlockRow<T, N>;
  using BlockTeam<T, N>::BlockTeam;
  using BlockTeam<T, N>::n;
  using BlockTeam<T, N>::r;

  /// Row `lane` of a block of the factors; zeros unless `wanted`.
  __device__ Row load_row(const T* block, int lane, bool wanted = true) const {
    Row row;
    for (int c = 0; c < n(); ++c) row[c] = 0;
    if (wanted) {
      for (int c = 0; c < n(); c += strip) {
        const Strip part = Strip::load(block + c * n() + lane * strip);
        for (int i = 0; i < strip; ++i) row[c + i] = part[i];
      }
    }
    return row;
  }

  __device__ Row load(const T* block, bool wanted = true) const {
    return load_row(block, r(), wanted);
  }

  /// Like load, for a row that is only read. A large one is left in memory until then.
  __device__ auto fetch(const T* block, bool wanted) const {
    if constexpr (N == 0) {
      return RowInMemory<T>{block + r(), n(), wanted};
    } else {
      return load(block, wanted);
    }
  }

  __device__ void store(const Row& row, T* block) const {
    for (int c = 0; c < n(); c += strip) {
      Strip part;
      for (int i = 0; i < strip; ++i) part[i] = row[c + i];
      part.store(block + c * n() + r() * strip);
    }
  }

  /// Asks for the team's range to be brought into the L2 cache.
  template <class Value>
  __device__ void prefetch(const Value* begin, const Value* end) const {
    constexpr int line = 128 / sizeof(Value);
#pragma unroll 1
    for (const Value* next = begin + r() * line; next < end; next += n() * line) {
      prefetch_to_l2(next);
    }
  }

 private:
  /// A block of the factors is stored as strips of this many columns, each row by row, so that a
  /// team's widest accesses are contiguous.
  static constexpr int strip = N == 0 ? 1 : access_width(N * sizeof(T)) / sizeof(T);
  using Strip = Packet<T, strip>;
};

template <class T, int N>
class RowTeam : public FactorTeam<T, N> {
 public:
  /// Every thread of the CTA must come here. Whole warps may be left without a slice.
  __device__ RowTeam(const Triangle& triangle, unsigned* ticket, SmallDivisor n_var)
      : FactorTeam<T, N>(n_var) {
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

 private:
  bool has_slice_;
  bool active_ = false;
  unsigned position_ = 0;
  unsigned gate_ = none;
};

}  // namespace warpcheck::kernels::ilu0_kernel
