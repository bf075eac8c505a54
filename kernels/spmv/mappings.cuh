// The two ways to spread a row's values over a team. Each has
//
//   accumulate  adds this lane's products to its sums, for every `step`-th of the `left` blocks
//               from `first`; `left` may be negative
//   finish      adds the sums of a team, and hands each row's total to `use` in one of its lanes
#pragma once

#include <cstdint>

#include "device/packet.cuh"
#include "spmv/multiply.cuh"

namespace warpcheck::kernels::spmv_kernel {

template <int Width, int RowGroups, int Slots, int Depth, int Registers, int Passes,
          int Threads = 128>
struct Tuning {
  /// A lane multiplies `width` neighbouring columns, in every `row_groups`-th row of a block.
  static constexpr int width = Width;
  static constexpr int row_groups = RowGroups;
  static constexpr int slots = Slots;
  /// The blocks that a lane loads before it uses any.
  static constexpr int depth = Depth;
  static constexpr int registers = Registers;
  /// The items that a team computes one after another.
  static constexpr int passes = Passes;
  static constexpr int threads = Threads;
};

/// For aligned, row-major N x N blocks. An item is a block row.
template <class T, int N, class Tuned>
struct SquareBlocks {
  static constexpr int n_var = N;
  static constexpr int item_rows = N;
  static constexpr int threads = Tuned::threads;
  static constexpr int passes = Tuned::passes;
  static constexpr int registers = Tuned::registers;

  static constexpr int width = Tuned::width;
  static constexpr int parts = N / width;
  static constexpr int lane_rows = N / Tuned::row_groups;
  static constexpr int slot_lanes = parts * Tuned::row_groups;
  static constexpr int team_lanes = slot_lanes * Tuned::slots;
  static_assert(N % width == 0 && N % Tuned::row_groups == 0 && team_lanes <= warp_size);

  using Piece = Packet<T, width>;
  using Sums = T[lane_rows];

  __host__ __device__ static constexpr unsigned warp_teams() { return warp_size / team_lanes; }
  __device__ static constexpr int slots() { return Tuned::slots; }
  __device__ static unsigned team_of(unsigned lane) { return lane / team_lanes; }
  __device__ static Lane place_of(unsigned lane) {
    return {lane % team_lanes / slot_lanes, lane % slot_lanes};
  }
  __device__ static std::int64_t block_row(std::int64_t item) { return item; }

  template <class Index>
  __device__ static void accumulate(const Product<T, Index, SquareBlocks>& a, std::int64_t /*item*/,
                                    Lane lane, Index first, int left, int step, Sums& sums) {
    constexpr int depth = Tuned::depth;
    const Index* col_ind = a.col_ind + first;
    const T* values = a.values + std::uint64_t{first} * N * N + lane.rank * width;
    const T* x = a.x + lane.rank % parts * width;
#pragma unroll 1
    for (; left > 0;
         left -= depth * step, col_ind += depth * step, values += depth * step * N * N) {
      Index columns[depth] = {};
      Piece pieces[depth][lane_rows] = {};
      Piece factors[depth] = {};
#pragma unroll
      for (int i = 0; i < depth; ++i) {
        if (i * step < left) columns[i] = __ldg(col_ind + i * step);
#pragma unroll
        for (int row = 0; row < lane_rows; ++row) {
          const T* piece = values + i * step * N * N + row * Tuned::row_groups * N;
          if (i * step < left) pieces[i][row] = Piece::load_streaming(piece);
        }
      }
#pragma unroll
      for (int i = 0; i < depth; ++i) {
        const std::uint64_t column = columns[i] - a.base;
        if (i * step < left) factors[i] = Piece::load_constant(x + column * N);
      }
#pragma unroll
      for (int i = 0; i < depth; ++i) {
#pragma unroll
        for (int row = 0; row < lane_rows; ++row)
          sums[row] = pieces[i][row].dot(factors[i], sums[row]);
      }
    }
  }

  template <class Use>
  __device__ static void finish(Lane lane, Sums& sums, const Use& use) {
    const unsigned part = lane.rank % parts;
#pragma unroll
    for (int row = 0; row < lane_rows; ++row) {
      sums[row] = sum_to_first<parts>(sum_to_first<Tuned::slots>(sums[row], lane.slot, slot_lanes),
                                      part, 1);
    }
    if (lane.slot != 0 || part != 0) return;
#pragma unroll
    for (int row = 0; row < lane_rows; ++row) {
      use(row * Tuned::row_groups + lane.rank / parts, sums[row]);
    }
  }

 private:
  /// Adds the values of Count lanes that lie `spacing` apart, of which this is number `index`.
  template <int Count>
  __device__ static T sum_to_first(T value, unsigned index, int spacing) {
    constexpr bool power_of_two = (Count & (Count - 1)) == 0;
#pragma unroll
    for (int distance = 1; distance < Count; distance *= 2) {
      const T other = __shfl_down_sync(all_lanes, value, distance * spacing);
      if (power_of_two || index + distance < Count) value += other;
    }
    return value;
  }
};

/// For blocks of any shape, order and alignment. An item is a single row. The lanes of a slot take
/// its pieces of Width columns in turn, and each loads Together of them, in each of Depth blocks,
/// before it uses any. Both the slots and their lanes are a power of two.
template <class T, int Width, int Together, int Depth, int Registers>
struct AnyBlocks {
  static constexpr int item_rows = 1;
  static constexpr int threads = 128;
  static constexpr int passes = 1;
  static constexpr int width = Width;

  static constexpr int depth = Depth;
  static constexpr int registers = Registers;

  using Piece = Packet<T, Width>;
  using Sums = T;

  int n_var;
  int n_eqn;
  /// Between the rows, and between the columns, of a block.
  int row_stride;
  int column_stride;
  int log2_slot_lanes;
  int log2_team_lanes;
  /// 2^64 / n_var, rounded up.
  std::uint64_t reciprocal;

  __host__ __device__ unsigned warp_teams() const { return warp_size >> log2_team_lanes; }
  __device__ int slots() const { return 1 << (log2_team_lanes - log2_slot_lanes); }
  __device__ unsigned team_of(unsigned lane) const { return lane >> log2_team_lanes; }
  __device__ Lane place_of(unsigned lane) const {
    return {(lane >> log2_slot_lanes) & (slots() - 1), lane & ((1 << log2_slot_lanes) - 1)};
  }
  __device__ std::int64_t block_row(std::int64_t item) const {
    return n_var == 1 ? item : __umul64hi(item, reciprocal);
  }

  template <class Index>
  __device__ void accumulate(const Product<T, Index, AnyBlocks>& a, std::int64_t item, Lane lane,
                             Index first, int left, int step, Sums& sum) const {
    const int area = n_var * n_eqn;
    const int spacing = Width << log2_slot_lanes;
    const int row = item - block_row(item) * n_var;
    const Index* col_ind = a.col_ind + first;
    const T* values = a.values + std::uint64_t{first} * area + row * row_stride;
#pragma unroll 1
    for (; left > 0; left -= depth * step, col_ind += depth * step, values += depth * step * area) {
      Index columns[depth] = {};
#pragma unroll
      for (int i = 0; i < depth; ++i) {
        if (i * step < left) columns[i] = __ldg(col_ind + i * step);
      }
#pragma unroll 1
      for (int c = lane.rank * Width; c < n_eqn; c += Together * spacing) {
        // Load number k is of block k / Together.
        const auto column_of = [&](int k) { return c + k % Together * spacing; };
        const auto exists = [&](int k) {
          return k / Together * step < left && column_of(k) < n_eqn;
        };
        Piece pieces[depth * Together] = {};
        Piece factors[depth * Together] = {};
#pragma unroll
        for (int k = 0; k < depth * Together; ++k) {
          const T* piece = values + (k / Together * step * area + column_of(k) * column_stride);
          if (exists(k)) pieces[k] = Piece::load_streaming(piece);
        }
#pragma unroll
        for (int k = 0; k < depth * Together; ++k) {
          const std::uint64_t column = columns[k / Together] - a.base;
          if (exists(k)) factors[k] = Piece::load_constant(a.x + column_of(k) + column * n_eqn);
        }
#pragma unroll
        for (int k = 0; k < depth * Together; ++k) sum = pieces[k].dot(factors[k], sum);
      }
    }
  }

  template <class Use>
  __device__ void finish(Lane lane, Sums& sum, const Use& use) const {
    for (int distance = 1; distance < 1 << log2_team_lanes; distance *= 2) {
      sum += __shfl_down_sync(all_lanes, sum, distance);
    }
    if (lane.slot == 0 && lane.rank == 0) use(0, sum);
  }
};

}  // namespace warpcheck::kernels::spmv_kernel
