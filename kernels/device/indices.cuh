#pragma once

#include <cstdint>

#include <warpcheck/kernels/block_matrix.hpp>

namespace warpcheck::kernels {

/// Reads row_ptr or col_ind, of either width, as zero-based. An index below the base comes out
/// larger than any count.
struct IndexReader {
  const void* data;
  bool wide;
  unsigned base;

  static IndexReader row_ptr(const BlockPattern& pattern) { return of(pattern, pattern.row_ptr()); }
  static IndexReader col_ind(const BlockPattern& pattern) { return of(pattern, pattern.col_ind()); }

  __device__ std::uint64_t operator[](std::uint64_t i) const {
    const std::uint64_t index = wide ? static_cast<const std::uint64_t*>(data)[i]
                                     : static_cast<const std::uint32_t*>(data)[i];
    return index - base;
  }

 private:
  static IndexReader of(const BlockPattern& pattern, const void* array) {
    return {array, pattern.index_bytes() == 8, static_cast<unsigned>(pattern.shape().index_base)};
  }
};

}  // namespace warpcheck::kernels
