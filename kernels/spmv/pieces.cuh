// Spreading very long rows over the card. The blocks are cut into pieces of one length, whatever
// their rows. A first launch multiplies each piece that lies inside one row, and the product then
// adds those sums in the place of their blocks.
#pragma once

#include <cstdint>

#include <warpcheck/kernels/spmv.hpp>

#include "device/indices.cuh"
#include "device/launch.cuh"
#include "matrix/strides.hpp"

namespace warpcheck::kernels::spmv_kernel {

inline constexpr unsigned piece_blocks = spmv_piece_blocks;
inline constexpr int piece_warps = piece_blocks / warp_size;

template <class T>
struct Pieces {
  IndexReader row_ptr;
  IndexReader col_ind;
  std::uint64_t block_rows;
  std::uint64_t count;
  SmallDivisor area;
  int n_var;
  int n_eqn;
  Strides strides;
  const T* values;
  const T* x;
  /// n_var for each piece.
  T* sums;

  /// The lanes of a warp search together for the last row that begins at or before the piece.
  __device__ bool lies_inside_one_row(std::uint64_t piece) const {
    const std::uint64_t first = piece * piece_blocks;
    std::uint64_t row = 0;
    for (std::uint64_t step = block_rows; step > 1;) {
      step = (step + warp_size - 1) / warp_size;
      const std::uint64_t probe = row + (threadIdx.x % warp_size + 1) * step;
      row += step * __popc(__ballot_sync(all_lanes, probe < block_rows && row_ptr[probe] <= first));
    }
    return row_ptr[row + 1] >= first + piece_blocks;
  }

  /// A thread keeps to one entry of the blocks, and the CTA has `groups` threads for each.
  __device__ void multiply(std::uint64_t piece, T* partial) const {
    constexpr int depth = 8;
    __shared__ std::uint64_t starts[piece_blocks];
    if (threadIdx.x < piece_blocks)
      starts[threadIdx.x] = col_ind[piece * piece_blocks + threadIdx.x] * n_eqn;
    __syncthreads();

    const unsigned groups = min(area.quotient(blockDim.x), piece_blocks);
    const unsigned group = area.quotient(threadIdx.x);
    const unsigned entry = area.remainder(threadIdx.x);
    const unsigned column = entry / strides.column % n_eqn;
    T sum = 0;
#pragma unroll 1
    for (unsigned k = group < groups ? group : piece_blocks; k < piece_blocks;
         k += depth * groups) {
      T entries[depth] = {};
      T factors[depth] = {};
#pragma unroll
      for (int i = 0; i < depth; ++i) {
        const unsigned within = k + i * groups;
        const std::uint64_t block = piece * piece_blocks + within;
        if (within < piece_blocks) entries[i] = __ldg(values + block * area.value + entry);
      }
#pragma unroll
      for (int i = 0; i < depth; ++i) {
        if (k + i * groups < piece_blocks) factors[i] = __ldg(x + starts[k + i * groups] + column);
      }
#pragma unroll
      for (int i = 0; i < depth; ++i) sum += entries[i] * factors[i];
    }
    partial[threadIdx.x] = sum;
    __syncthreads();

    const unsigned lane = threadIdx.x % warp_size;
    for (int r = threadIdx.x / warp_size; r < n_var; r += blockDim.x / warp_size) {
      sum = 0;
      for (unsigned i = lane; i < groups * n_eqn; i += warp_size)
        sum += partial[i / n_eqn * area.value + r * strides.row + i % n_eqn * strides.column];
      for (int distance = 1; distance < warp_size; distance *= 2)
        sum += __shfl_down_sync(all_lanes, sum, distance);
      if (lane == 0) sums[piece * n_var + r] = sum;
    }
    __syncthreads();
  }
};

/// Each of a CTA's first warps looks at one piece. They lie far apart, and unevenly, so that
/// those of one row, or of rows that recur, go to different CTAs.
template <class T>
__global__ void __launch_bounds__(1024) multiply_pieces(Pieces<T> a) {
  __shared__ bool wanted[piece_warps];
  const auto piece_of = [](unsigned warp) {
    const unsigned skew = warp * (gridDim.x / piece_warps);
    return std::uint64_t{warp} * gridDim.x + (blockIdx.x + skew) % gridDim.x;
  };
  if (const unsigned warp = threadIdx.x / warp_size; warp < piece_warps) {
    const bool inside = piece_of(warp) < a.count && a.lies_inside_one_row(piece_of(warp));
    if (threadIdx.x % warp_size == 0) wanted[warp] = inside;
  }
  __syncthreads();
#pragma unroll 1
  for (unsigned warp = 0; warp < piece_warps; ++warp) {
    if (wanted[warp]) a.multiply(piece_of(warp), shared_array<T>());
  }
}

template <class T>
void launch_pieces(const BlockMatrixView<T>& a, const T* x, T* sums, cudaStream_t stream) {
  const BlockShape& shape = a.shape();
  const std::int64_t count = shape.blocks / piece_blocks;
  const std::int64_t area = shape.n_var * shape.n_eqn;
  const int threads = std::max(piece_warps * warp_size, whole_warps(area));
  launch("spmv", multiply_pieces<T>, {ceil_div(count, piece_warps), threads, threads * sizeof(T)},
         stream,
         {IndexReader::row_ptr(a.pattern()), IndexReader::col_ind(a.pattern()),
          static_cast<std::uint64_t>(shape.block_rows), static_cast<std::uint64_t>(count),
          SmallDivisor::of(area), static_cast<int>(shape.n_var), static_cast<int>(shape.n_eqn),
          Strides::of(shape), a.values().data(), x, sums});
}

}  // namespace warpcheck::kernels::spmv_kernel
