// The block SpMV kernel.
//
// A CTA takes consecutive block rows, whose values are one contiguous range, and goes through that
// range a tile at a time, in two phases:
//
//   multiply  The values are cut into pieces: Width neighbours from one row of a block. Consecutive
//             threads take consecutive pieces, wherever block rows end, so loads are coalesced and
//             the work is even. Each piece times its part of x is one term, kept in shared memory.
//   add       Each element of y has 1 to 32 lanes, which add its terms in a fixed order.
#pragma once

#include <cstdint>

#include "device/launch.cuh"
#include "device/packet.cuh"

namespace warpcheck::kernels::spmv_kernel {

inline constexpr int max_width = 8;
inline constexpr int max_threads = 1024;

/// The pieces that a thread loads before it uses any: enough bytes to hide the memory's latency.
__host__ __device__ constexpr int pieces_in_flight(std::size_t piece_bytes) {
  constexpr int bytes_in_flight = 64;
  const int pieces = (bytes_in_flight + piece_bytes / 2) / piece_bytes;
  return pieces < 1 ? 1 : pieces > 8 ? 8 : pieces;
}

/// How a launch divides the matrix.
struct Plan {
  unsigned width;
  bool column_major;
  SmallDivisor n_var;
  /// Pieces in one row of a block, and in the whole block.
  SmallDivisor row_pieces;
  SmallDivisor block_pieces;
  /// The blocks that a CTA's threads cover at once, and the blocks of a tile.
  unsigned slots;
  unsigned tile_blocks;
  unsigned cta_rows;
  unsigned log2_lanes;
};

template <class T, class Index>
struct Product {
  Plan plan;
  std::int64_t block_rows;
  Index base;
  const Index* row_ptr;
  const Index* col_ind;
  const T* values;
  const T* x;
  T* y;
  T alpha;
  T beta;
};

/// Writes the terms of `count` blocks from `first`, as an array [block][piece of the row][row].
/// With `fold`, the blocks are all of one block row, and each thread writes the sum of its terms.
template <int Width, class T, class Index>
__device__ void multiply_blocks(const Product<T, Index>& a, Index first, unsigned count, bool fold,
                                T* terms) {
  constexpr int depth = pieces_in_flight(Width * sizeof(T));
  using Piece = Packet<T, Width>;
  const Plan& plan = a.plan;
  const unsigned slot = plan.block_pieces.quotient(threadIdx.x);
  const unsigned piece = plan.block_pieces.remainder(threadIdx.x);
  if (slot >= plan.slots) return;

  const SmallDivisor minor = plan.column_major ? plan.n_var : plan.row_pieces;
  const unsigned row = plan.column_major ? minor.remainder(piece) : minor.quotient(piece);
  const unsigned part = plan.column_major ? minor.quotient(piece) : minor.remainder(piece);
  const unsigned area = plan.block_pieces.value * Width;
  const unsigned n_eqn = plan.row_pieces.value * Width;
  const Index* col_ind = a.col_ind + first;
  const T* values = a.values + std::uint64_t{first} * area + piece * Width;
  const T* x = a.x + part * Width;
  terms += part * plan.n_var.value + row;

  T folded = 0;
#pragma unroll 1
  for (unsigned next = slot; next < count; next += depth * plan.slots) {
    Index columns[depth];
    Piece pieces[depth];
#pragma unroll
    for (int i = 0; i < depth; ++i) {
      // Past the end the last block is loaded again, which is cheaper than a branch.
      const unsigned block = min(next + i * plan.slots, count - 1);
      columns[i] = col_ind[block] - a.base;
      pieces[i] = Piece::load(values + std::uint64_t{block} * area);
    }
    T products[depth];
#pragma unroll
    for (int i = 0; i < depth; ++i) {
      const Piece factors = Piece::load(x + std::uint64_t{columns[i]} * n_eqn);
      products[i] = pieces[i][0] * factors[0];
#pragma unroll
      for (int j = 1; j < Width; ++j) products[i] += pieces[i][j] * factors[j];
    }
#pragma unroll
    for (int i = 0; i < depth; ++i) {
      const unsigned block = next + i * plan.slots;
      folded += block < count ? products[i] : T{0};
      if (block < count && !fold) terms[block * plan.block_pieces.value] = products[i];
    }
  }
  if (fold) terms[slot * plan.block_pieces.value] = folded;
}

template <class T, class Index, int Width>
__global__ void __launch_bounds__(max_threads) multiply(Product<T, Index> a) {
  constexpr Index max_fold = 1 << 30;
  __shared__ Index current_row_end;
  T* const terms = shared_array<T>();
  const Plan& plan = a.plan;

  const std::int64_t first_row = std::int64_t{blockIdx.x} * plan.cta_rows;
  const unsigned rows = min(std::int64_t{plan.cta_rows}, a.block_rows - first_row);
  const Index* row_ptr = a.row_ptr + first_row;
  const unsigned lanes = 1U << plan.log2_lanes;
  const unsigned lane = threadIdx.x & (lanes - 1);
  const unsigned output = threadIdx.x >> plan.log2_lanes;
  const unsigned row = plan.n_var.quotient(output);
  const unsigned component = plan.n_var.remainder(output);

  // Threads past the CTA's last row get an empty one.
  const Index row_begin = row_ptr[min(row, rows)] - a.base;
  const Index row_end = row_ptr[min(row + 1, rows)] - a.base;
  const Index end = row_ptr[rows] - a.base;

  T sum = 0;
  for (Index first = row_ptr[0] - a.base; first < end;) {
    unsigned count = min(end - first, Index{plan.tile_blocks});
    bool fold = false;
    if (end - first > 2 * plan.tile_blocks) {
      // A row that is longer than a tile is summed in registers, by all threads.
      if (row_begin <= first && first < row_end && component + lane == 0) current_row_end = row_end;
      __syncthreads();
      fold = current_row_end - first > count;
      if (fold) count = min(current_row_end - first, max_fold);
    }
    multiply_blocks<Width>(a, first, count, fold, terms);
    __syncthreads();

    const Index last = first + count;
    if (row_begin < last && first < row_end) {
      const unsigned from = max(row_begin, first) - first;
      const unsigned to = fold ? plan.slots : min(row_end, last) - first;
      const unsigned step = lanes * plan.n_var.value;
#pragma unroll 2
      for (unsigned term = from * plan.block_pieces.value + lane * plan.n_var.value + component;
           term < to * plan.block_pieces.value; term += step) {
        sum += terms[term];
      }
    }
    first = last;
    if (first < end) __syncthreads();
  }

  for (unsigned distance = lanes / 2; distance > 0; distance /= 2) {
    sum += __shfl_xor_sync(all_lanes, sum, distance);
  }
  if (row < rows && lane == 0) {
    T& y = a.y[first_row * plan.n_var.value + output];
    y = a.beta == 0 ? a.alpha * sum : a.alpha * sum + a.beta * y;
  }
}

}  // namespace warpcheck::kernels::spmv_kernel
