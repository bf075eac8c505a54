// Y is computed in tiles of four columns. Neighbouring warps, or CTAs, take the tiles of the same
// rows, and so find the matrix in a cache.

#include <warpcheck/kernels/spmm.hpp>

#include "products/rows.cuh"
#include "spmv/arguments.hpp"

namespace warpcheck::kernels {
namespace spmm_kernel {
namespace {

constexpr int tile = 4;
constexpr int strip_warps = 4;

template <class T>
struct Tiles {
  RowProduct<T> product;
  std::int64_t ldx;
  std::int64_t ldy;
  unsigned columns;
  unsigned count;
};

/// For any blocks. A thread computes one row of a tile.
template <class T>
__global__ void __launch_bounds__(row_threads) multiply_rows(Tiles<T> a) {
  const RowProduct<T>& p = a.product;
  const ThreadRow row = p.row_of(blockIdx.x / a.count);
  if (!row.exists) return;
  const unsigned first = blockIdx.x % a.count * tile;
  const unsigned columns = a.columns - first;

  T sums[tile] = {};
  const std::uint64_t end = p.row_ptr[row.block_row + 1];
  for (std::uint64_t block = p.row_ptr[row.block_row]; block < end; ++block) {
    const T* const entries = p.entries(block, row);
    const T* const x = p.x + first * a.ldx + p.col_ind[block] * p.width;
#pragma unroll 1
    for (int c = 0; c < p.width; ++c) {
      const T entry = __ldg(entries + std::int64_t{c} * p.strides.column);
#pragma unroll
      for (int j = 0; j < tile; ++j) {
        if (j < columns) sums[j] += entry * __ldg(x + j * a.ldx + c);
      }
    }
  }
#pragma unroll
  for (int j = 0; j < tile; ++j) {
    if (j < columns) p.write((first + j) * a.ldy + p.index_of(row), sums[j]);
  }
}

/// For aligned, row-major N x N blocks. A team of lanes takes a block row, and each lane a strip of
/// the columns of its blocks, so that no value of A or of X is loaded twice.
template <class T, class Index, int N>
struct Strips {
  static constexpr int width = N % 2 == 0 ? 2 : 1;
  static constexpr int lanes = N / width;
  static constexpr int teams = warp_size / lanes;
  /// The blocks that a lane loads before it uses any.
  static constexpr int depth = (N <= 2 ? 4 : 2) / width;

  using Piece = Packet<T, width>;

  T sums[tile][N] = {};

  __device__ void accumulate(const Tiles<T>& a, std::uint64_t block_row, unsigned first) {
    const RowProduct<T>& p = a.product;
    const unsigned strip = threadIdx.x % warp_size % lanes * width;
    const T* const x = p.x + first * a.ldx + strip;
    // Not through IndexReader, which would wait for each index at once.
    const auto* const row_ptr = static_cast<const Index*>(p.row_ptr.data) + block_row;
    const auto* const col_ind = static_cast<const Index*>(p.col_ind.data);
    const std::uint64_t end = __ldg(row_ptr + 1) - p.row_ptr.base;
    std::uint64_t block = __ldg(row_ptr) - p.row_ptr.base;
    // The warps of the other tiles then wait for the cache, and not for memory.
    if (N >= 4 && a.count > 1 && first == 0) {
      constexpr int line = 128 / sizeof(T);
      constexpr int step = lanes * line;
      const unsigned own = strip / width * line;
#pragma unroll 1
      for (auto at = block * N * N + own; at < end * N * N; at += step)
        prefetch_to_l2(p.values + at);
    }
    // Each round reads the column indices of the next.
    Index columns[depth] = {};
#pragma unroll
    for (int i = 0; i < depth; ++i) {
      if (block + i < end) columns[i] = __ldg(col_ind + block + i);
    }
#pragma unroll 1
    for (; block < end; block += depth) {
      Piece pieces[depth][N] = {};
      Piece factors[depth][tile] = {};
#pragma unroll
      for (int i = 0; i < depth; ++i) {
        if (i > 0 && block + i >= end) continue;
#pragma unroll
        for (int r = 0; r < N; ++r)
          pieces[i][r] = Piece::load_streaming(p.values + ((block + i) * N + r) * N + strip);
#pragma unroll
        for (int j = 0; j < tile; ++j) {
          if (first + j < a.columns)
            factors[i][j] = Piece::load_constant(x + j * a.ldx +
                                                 std::uint64_t{columns[i] - p.col_ind.base} * N);
        }
        if (block + depth + i < end) columns[i] = __ldg(col_ind + block + depth + i);
      }
#pragma unroll
      for (int k = 0; k < depth * tile * N; ++k) {
        const int i = k / (tile * N);
        const int j = k / N % tile;
        sums[j][k % N] = pieces[i][k % N].dot(factors[i][j], sums[j][k % N]);
      }
    }
  }

  /// Adds up the strips of the warp's teams, for column j of the tile. Neighbouring lanes then
  /// hand neighbouring rows to `use`.
  template <class Use>
  __device__ void finish(int j, const Use& use) const {
    const unsigned lane = threadIdx.x % warp_size;
    if constexpr (N == 1) return use(lane, sums[j][0]);
    __shared__ T shared[strip_warps][N][warp_size + 1];
    auto& parts = shared[threadIdx.x / warp_size];
#pragma unroll
    for (int r = 0; r < N; ++r) parts[r][lane] = sums[j][r];
    __syncwarp();
#pragma unroll
    for (unsigned row = lane; row < teams * N; row += warp_size) {
      T sum = 0;
#pragma unroll
      for (int k = 0; k < lanes; ++k) sum += parts[row % N][row / N * lanes + k];
      use(row, sum);
    }
    __syncwarp();
  }
};

template <class T, class Index, int N>
__global__ void __launch_bounds__(strip_warps* warp_size, 4) multiply_strips(Tiles<T> a) {
  using Mapping = Strips<T, Index, N>;
  const RowProduct<T>& p = a.product;
  // No Y that fits a card has 2^32 warps.
  const unsigned warp = blockIdx.x * strip_warps + threadIdx.x / warp_size;
  const std::uint64_t first_row = std::uint64_t{warp / a.count} * Mapping::teams;
  const unsigned first = warp % a.count * tile;
  const unsigned team = threadIdx.x % warp_size / Mapping::lanes;
  if (first_row >= p.block_rows) return;

  Mapping strips;
  if (team < Mapping::teams && first_row + team < p.block_rows)
    strips.accumulate(a, first_row + team, first);
#pragma unroll
  for (int j = 0; j < tile; ++j) {
    if (first + j >= a.columns) break;
    strips.finish(j, [&](unsigned row, T sum) {
      if (first_row + row / N < p.block_rows)
        p.write((first + j) * a.ldy + first_row * N + row, sum);
    });
  }
}

template <class T>
bool divides_into_strips(const BlockMatrixView<T>& a, const Columns<const T>& x) {
  const BlockShape& shape = a.shape();
  const std::int64_t width = shape.n_eqn % 2 == 0 ? 2 : 1;
  return shape.n_var == shape.n_eqn && shape.n_eqn <= max_unrolled_width &&
         Strides::of(shape).column == 1 && is_aligned(a.values().data(), width * sizeof(T)) &&
         is_aligned(x.elements.data(), width * sizeof(T)) && x.leading_dimension % width == 0;
}

template <class T>
void run(T alpha, const BlockMatrixView<T>& a, const Columns<const T>& x, T beta,
         const Columns<T>& y, cudaStream_t stream) {
  check_columns(a, x, y);
  const BlockShape& shape = a.shape();
  if (shape.block_rows == 0 || x.count == 0) return;
  const RowProduct<T> product{RowMapping::of(shape.block_rows, shape.n_var),
                              IndexReader::row_ptr(a.pattern()),
                              IndexReader::col_ind(a.pattern()),
                              static_cast<int>(shape.n_eqn),
                              Strides::of(shape),
                              a.values().data(),
                              x.elements.data(),
                              y.elements.data(),
                              alpha,
                              beta};
  const Tiles<T> tiles{product, x.leading_dimension, y.leading_dimension,
                       static_cast<unsigned>(x.count),
                       static_cast<unsigned>(ceil_div(x.count, tile))};
  if (!divides_into_strips(a, x)) {
    Grid grid = product.grid();
    grid.ctas *= tiles.count;
    return launch("spmm", multiply_rows<T>, grid, stream, tiles);
  }
  with_constant<1, max_unrolled_width>(shape.n_var, [&](auto size) {
    constexpr int n = decltype(size)::value;
    const std::int64_t warps =
        ceil_div(shape.block_rows, Strips<T, unsigned, n>::teams) * tiles.count;
    launch("spmm",
           product.col_ind.wide ? multiply_strips<T, std::uint64_t, n>
                                : multiply_strips<T, unsigned, n>,
           thread_per_item(warps * warp_size, strip_warps * warp_size), stream, tiles);
  });
}

}  // namespace
}  // namespace spmm_kernel

void spmm(float alpha, const BlockMatrixView<float>& a, const Columns<const float>& x, float beta,
          const Columns<float>& y, cudaStream_t stream) {
  spmm_kernel::run(alpha, a, x, beta, y, stream);
}

void spmm(double alpha, const BlockMatrixView<double>& a, const Columns<const double>& x,
          double beta, const Columns<double>& y, cudaStream_t stream) {
  spmm_kernel::run(alpha, a, x, beta, y, stream);
}

}  // namespace warpcheck::kernels
