// A thread computes one entry of y from one column of each block. In row-major blocks, neighbouring
// threads then read neighbouring values.

#include <warpcheck/kernels/spmv.hpp>

#include "products/rows.cuh"
#include "sparse/sorting.cuh"
#include "spmv/arguments.hpp"

namespace warpcheck::kernels {
namespace transposed_kernel {
namespace {

template <class T>
struct Transposed {
  RowProduct<T> product;
  const unsigned* sources;
};

/// N is the width of a block of A^T; or 0, for any.
template <class T, int N>
__global__ void __launch_bounds__(row_threads) multiply(Transposed<T> a) {
  // The blocks that a thread loads before it uses any.
  constexpr int depth = N == 0 || N > 4 ? 2 : 4;
  constexpr int width = N == 0 ? 1 : N;
  const auto& p = a.product;
  const ThreadRow row = p.row_of(blockIdx.x);
  if (!row.exists) return;

  T sum = 0;
  const unsigned end = p.row_ptr[row.block_row + 1];
#pragma unroll 1
  for (unsigned first = p.row_ptr[row.block_row]; first < end; first += depth) {
    const T* entries[depth];
    const T* x[depth];
#pragma unroll
    for (int i = 0; i < depth; ++i) {
      const unsigned block = min(first + i, end - 1);
      entries[i] = p.entries(a.sources[block], row);
      x[i] = p.x + p.col_ind[block] * p.width;
    }
    for (int start = 0; start < (N == 0 ? p.width : 1); ++start) {
      Packet<T, width> pieces[depth] = {};
      Packet<T, width> factors[depth] = {};
#pragma unroll
      for (int i = 0; i < depth; ++i) {
#pragma unroll
        for (int c = 0; c < width; ++c) {
          const int at = (start + c) * p.strides.column;
          if (first + i < end) load_with_line(entries[i] + at, pieces[i][c]);
          if (first + i < end) factors[i][c] = __ldg(x[i] + start + c);
        }
      }
#pragma unroll
      for (int i = 0; i < depth; ++i) sum = pieces[i].dot(factors[i], sum);
    }
  }
  p.write(p.index_of(row), sum);
}

/// For 1x1 blocks. Several lanes share a row, so that they read neighbouring indices.
template <class T, int Lanes>
__global__ void __launch_bounds__(row_threads) multiply_scalars(Transposed<T> a) {
  constexpr int depth = 4;
  const auto& p = a.product;
  const std::uint64_t row = (std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x) / Lanes;
  const unsigned lane = threadIdx.x % Lanes;
  const bool exists = row < p.block_rows;

  T sum = 0;
  const unsigned end = exists ? p.row_ptr[row + 1] : 0;
#pragma unroll 1
  for (unsigned first = exists ? p.row_ptr[row] + lane : 0; first < end; first += Lanes * depth) {
    unsigned sources[depth] = {};
    unsigned columns[depth] = {};
    Packet<T, depth> entries = {};
    Packet<T, depth> factors = {};
#pragma unroll
    for (int i = 0; i < depth; ++i) {
      if (first + i * Lanes < end) sources[i] = __ldg(a.sources + first + i * Lanes);
      if (first + i * Lanes < end) columns[i] = p.col_ind[first + i * Lanes];
    }
#pragma unroll
    for (int i = 0; i < depth; ++i) {
      if (first + i * Lanes < end) entries[i] = __ldg(p.values + sources[i]);
      if (first + i * Lanes < end) factors[i] = __ldg(p.x + columns[i]);
    }
    sum = entries.dot(factors, sum);
  }
  for (int distance = 1; distance < Lanes; distance *= 2)
    sum += __shfl_down_sync(all_lanes, sum, distance);
  if (exists && lane == 0) p.write(row, sum);
}

}  // namespace
}  // namespace transposed_kernel

TransposedSpmv::TransposedSpmv(const BlockPattern& pattern, cudaStream_t stream)
    : shape_(pattern.shape()) {
  Terms terms(shape_.block_cols, shape_.block_rows, shape_.blocks);
  pattern.validate(stream);
  terms.list_blocks(pattern, 0, Orientation::transposed, stream);
  SortedTerms sorted = std::move(terms).sort(Repeats::kept, stream);
  row_ptr_ = std::move(sorted.row_ptr);
  col_ind_ = std::move(sorted.col_ind);
  sources_ = std::move(sorted.terms);
}

template <class T>
void TransposedSpmv::run(T alpha, DeviceSpan<const T> values, DeviceSpan<const T> x, T beta,
                         DeviceSpan<T> y, cudaStream_t stream) const {
  require_size("values", values.size(), shape_.values());
  require_size("x", x.size(), shape_.rows());
  require_size("y", y.size(), shape_.cols());
  require_apart(values, x, y);
  if (y.empty()) return;
  const RowProduct<T> product{RowMapping::of(shape_.block_cols, shape_.n_eqn),
                              {row_ptr_.data(), false, 0},
                              {col_ind_.data(), false, 0},
                              static_cast<int>(shape_.n_var),
                              Strides::of(shape_).transposed(),
                              values.data(),
                              x.data(),
                              y.data(),
                              alpha,
                              beta};
  if (shape_.n_var == 1 && shape_.n_eqn == 1) {
    using transposed_kernel::multiply_scalars;
    const int lanes = shape_.blocks > 10 * shape_.block_cols ? 8 : 2;
    return launch("TransposedSpmv", lanes == 8 ? multiply_scalars<T, 8> : multiply_scalars<T, 2>,
                  thread_per_item(shape_.block_cols * lanes, row_threads), stream,
                  {product, sources_.data()});
  }
  with_constant<0, max_unrolled_width>(
      shape_.n_var <= max_unrolled_width ? shape_.n_var : 0, [&](auto size) {
        launch("TransposedSpmv", transposed_kernel::multiply<T, decltype(size)::value>,
               product.grid(), stream, {product, sources_.data()});
      });
}

void TransposedSpmv::multiply(float alpha, DeviceSpan<const float> values,
                              DeviceSpan<const float> x, float beta, DeviceSpan<float> y,
                              cudaStream_t stream) const {
  run(alpha, values, x, beta, y, stream);
}

void TransposedSpmv::multiply(double alpha, DeviceSpan<const double> values,
                              DeviceSpan<const double> x, double beta, DeviceSpan<double> y,
                              cudaStream_t stream) const {
  run(alpha, values, x, beta, y, stream);
}

}  // namespace warpcheck::kernels
