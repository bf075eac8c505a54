// Any sparse result is made in three steps: list its terms, sort them by their place, and add up
// those that share one. These are the first two.
#pragma once

#include <cstdint>

#include <warpcheck/kernels/block_matrix.hpp>

#include "device/indices.cuh"
#include "device/launch.cuh"

namespace warpcheck::kernels {

/// Row times the count of columns, plus column.
using Place = unsigned long long;

enum class Orientation : std::uint8_t { as_stored, transposed };
/// Whether terms that share a place stay blocks of their own.
enum class Repeats : std::uint8_t { kept, merged };

/// A zero-based pattern with ascending columns, and what goes into each block.
struct SortedTerms {
  DeviceVector<unsigned> row_ptr;
  DeviceVector<unsigned> col_ind;
  /// For each block and one more, where it begins in `terms`.
  DeviceVector<unsigned> term_ptr;
  /// Their numbers, which ascend within a block.
  DeviceVector<unsigned> terms;
};

class Terms {
 public:
  /// Throws Unsupported unless each is below 2^31.
  Terms(std::int64_t rows, std::int64_t columns, std::int64_t count);

  /// For each term. They are undefined at first.
  Place* places() { return places_.data(); }
  /// Gives the terms from `first` the places of the pattern's blocks.
  void list_blocks(const BlockPattern& pattern, std::int64_t first, Orientation orientation,
                   cudaStream_t stream);

  /// Waits for `stream`.
  SortedTerms sort(Repeats repeats, cudaStream_t stream) &&;

 private:
  unsigned rows_;
  unsigned columns_;
  DeviceVector<Place> places_;
};

/// Makes each count the sum of those before it, and gives the last. Waits for `stream`.
std::uint64_t to_offsets(DeviceVector<std::uint64_t>& counts, cudaStream_t stream);

__device__ inline std::uint64_t thread_index() {
  return std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

/// The first of `count` elements, which ascend, that is not below `value`.
template <class Array>
__device__ std::uint64_t lower_bound(const Array& array, std::uint64_t count, std::uint64_t value) {
  std::uint64_t first = 0;
  while (first < count) {
    const std::uint64_t middle = (first + count) / 2;
    array[middle] < value ? first = middle + 1 : count = middle;
  }
  return first;
}

/// A pattern as kernels read it.
struct PatternReader {
  IndexReader row_ptr;
  IndexReader col_ind;
  std::uint64_t block_rows;
  std::uint64_t blocks;

  static PatternReader of(const BlockPattern& a) {
    return {IndexReader::row_ptr(a), IndexReader::col_ind(a),
            static_cast<std::uint64_t>(a.shape().block_rows),
            static_cast<std::uint64_t>(a.shape().blocks)};
  }

  __device__ std::uint64_t row_of(std::uint64_t block) const {
    return lower_bound(row_ptr, block_rows, block + 1) - 1;
  }
};

}  // namespace warpcheck::kernels
