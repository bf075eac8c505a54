// A thread computes one row of Y in a tile of columns. It keeps its row of a block in registers for
// the whole tile, and the threads of a block row read the same part of X, which the cache gives
// once.

#include <warpcheck/kernels/spmm.hpp>

#include "products/rows.cuh"
#include "spmv/arguments.hpp"

namespace warpcheck::kernels {
namespace spmm_kernel {
namespace {

template <class T>
struct Tiles {
  RowProduct<T> product;
  std::int64_t ldx;
  std::int64_t ldy;
  unsigned columns;
  /// Neighbouring CTAs take the tiles of the same rows, and so find the matrix in the L2 cache.
  unsigned count;
};

/// N is n_eqn, for blocks and columns that can be read in whole packets. Otherwise it is 0.
template <class T, int N, int Tile>
__global__ void __launch_bounds__(row_threads) multiply(Tiles<T> a) {
  const RowProduct<T>& p = a.product;
  const ThreadRow row = p.row_of(blockIdx.x / a.count);
  if (!row.exists) return;
  const unsigned first = blockIdx.x % a.count * Tile;
  const unsigned columns = a.columns - first;
  constexpr int width = N == 0 ? 1 : N;
  using Piece = Packet<T, width>;

  T sums[Tile] = {};
  const std::uint64_t end = p.row_ptr[row.block_row + 1];
#pragma unroll 1
  for (std::uint64_t block = p.row_ptr[row.block_row]; block < end; ++block) {
    const T* const entries = p.entries(block, row);
    const T* const x = p.x + first * a.ldx + p.col_ind[block] * p.width;
    for (int c = 0; c < (N == 0 ? p.width : 1); ++c) {
      const Piece piece = Piece::load_streaming(entries + std::int64_t{c} * p.strides.column);
      Piece factors[Tile] = {};
#pragma unroll
      for (int j = 0; j < Tile; ++j) {
        if (j < columns) factors[j] = Piece::load_constant(x + j * a.ldx + c);
      }
#pragma unroll
      for (int j = 0; j < Tile; ++j) sums[j] = piece.dot(factors[j], sums[j]);
    }
  }
#pragma unroll
  for (int j = 0; j < Tile; ++j) {
    if (j < columns) p.write((first + j) * a.ldy, row, sums[j]);
  }
}

template <class T>
bool divides_into_packets(const BlockMatrixView<T>& a, const Columns<const T>& x) {
  const BlockShape& shape = a.shape();
  const std::size_t access = access_width(shape.n_eqn * sizeof(T));
  return shape.n_eqn <= max_unrolled_width && Strides::of(shape).column == 1 &&
         is_aligned(a.values().data(), access) && is_aligned(x.elements.data(), access) &&
         x.leading_dimension * sizeof(T) % access == 0;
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
  const auto launch_with = [&](void (*kernel)(Tiles<T>), int tile) {
    const auto count = static_cast<unsigned>(ceil_div(x.count, tile));
    Grid grid = product.grid();
    grid.ctas *= count;
    launch(
        "spmm", kernel, grid, stream,
        {product, x.leading_dimension, y.leading_dimension, static_cast<unsigned>(x.count), count});
  };
  with_constant<0, max_unrolled_width>(
      divides_into_packets(a, x) ? shape.n_eqn : 0, [&](auto size) {
        constexpr int n = decltype(size)::value;
        x.count <= 4 ? launch_with(multiply<T, n, 4>, 4) : launch_with(multiply<T, n, 8>, 8);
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
