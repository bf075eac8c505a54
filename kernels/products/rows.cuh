// What SpMM and the transposed SpMV share: a thread for each row, and whole block rows in each CTA.
#pragma once

#include "device/indices.cuh"
#include "device/launch.cuh"
#include "device/packet.cuh"
#include "matrix/strides.hpp"

namespace warpcheck::kernels {

inline constexpr int row_threads = 256;
inline constexpr int max_unrolled_width = 8;

struct ThreadRow {
  bool exists;
  std::uint64_t block_row;
  unsigned within;
};

struct RowMapping {
  std::uint64_t block_rows;
  /// The rows of a block.
  SmallDivisor height;
  unsigned per_cta;

  static RowMapping of(std::int64_t block_rows, std::int64_t height) {
    return {static_cast<std::uint64_t>(block_rows), SmallDivisor::of(height),
            static_cast<unsigned>(std::min(row_threads / height, block_rows))};
  }

  Grid grid() const {
    return {ceil_div(block_rows, per_cta), static_cast<int>(per_cta * height.value)};
  }

  __device__ ThreadRow row_of(unsigned cta) const {
    const std::uint64_t block_row = std::uint64_t{cta} * per_cta + height.quotient(threadIdx.x);
    return {block_row < block_rows, block_row, height.remainder(threadIdx.x)};
  }

  __device__ std::uint64_t index_of(const ThreadRow& row) const {
    return row.block_row * height.value + row.within;
  }
};

template <class T, class Indices = IndexReader>
struct RowProduct : RowMapping {
  Indices row_ptr;
  Indices col_ind;
  /// The columns of a block.
  int width;
  Strides strides;
  const T* values;
  const T* x;
  T* y;
  T alpha;
  T beta;

  __device__ const T* entries(std::uint64_t block, const ThreadRow& row) const {
    const unsigned area = height.value * width;
    const unsigned within = row.within * strides.row;
    return values + block * area + within;
  }

  __device__ void write(std::uint64_t i, T sum) const {
    y[i] = beta == 0 ? alpha * sum : alpha * sum + beta * y[i];
  }
};

}  // namespace warpcheck::kernels
