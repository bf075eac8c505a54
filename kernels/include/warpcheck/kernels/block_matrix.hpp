// Block CSR matrices in device memory. T is float or double. Indices are any integer type of 32 or
// 64 bits, which is deduced from the arrays and is no part of the matrix's type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include <warpcheck/kernels/device_vector.hpp>
#include <warpcheck/kernels/span.hpp>

namespace warpcheck::kernels {

inline constexpr int max_block_size = 32;

enum class BlockLayout { row_major, column_major };

/// Any count may be 0. The columns of a row may come in any order.
struct BlockShape {
  std::int64_t block_rows = 0;
  std::int64_t block_cols = 0;
  std::int64_t blocks = 0;
  /// Rows of a block, 1 to max_block_size.
  std::int64_t n_var = 1;
  /// Columns of a block, 1 to max_block_size.
  std::int64_t n_eqn = 1;
  BlockLayout layout = BlockLayout::row_major;
  /// 0 or 1, for both row_ptr and col_ind.
  int index_base = 0;

  std::size_t rows() const { return static_cast<std::size_t>(block_rows) * n_var; }
  std::size_t cols() const { return static_cast<std::size_t>(block_cols) * n_eqn; }
  std::size_t values() const { return static_cast<std::size_t>(blocks) * n_var * n_eqn; }
};

namespace detail {

struct SparseResult;

/// row_ptr and col_ind, with their type reduced to what the library needs of it.
struct Indices {
  template <class Index>
  Indices(const Index* offsets, const Index* columns)
      : row_ptr(offsets),
        col_ind(columns),
        bytes(sizeof(Index)),
        largest(std::numeric_limits<Index>::max()) {
    static_assert(std::is_integral_v<Index> && (sizeof(Index) == 4 || sizeof(Index) == 8),
                  "indices must be integers of 32 or 64 bits");
  }

  const void* row_ptr;
  const void* col_ind;
  std::size_t bytes;
  std::uint64_t largest;
};

}  // namespace detail

template <class T>
class BlockMatrix;

/// Where a matrix has blocks. It views arrays that the caller keeps alive.
class BlockPattern {
 public:
  /// Checks the shape and the kind of each array, but reads neither: see validate().
  template <class Index>
  static BlockPattern from_device(const BlockShape& shape, const Index* row_ptr,
                                  const Index* col_ind) {
    return {Space::device, shape, {row_ptr, col_ind}};
  }

  /// Throws InvalidArgument, naming the first block row at fault, unless row_ptr rises from the
  /// index base to cover all blocks and every column is in range. Waits for `stream`.
  void validate(cudaStream_t stream = nullptr) const;

  const BlockShape& shape() const { return shape_; }
  /// 4 or 8.
  std::size_t index_bytes() const { return indices_.bytes; }
  const void* row_ptr() const { return indices_.row_ptr; }
  const void* col_ind() const { return indices_.col_ind; }

 private:
  template <class T>
  friend class BlockMatrix;

  BlockPattern(Space space, const BlockShape& shape, detail::Indices indices);

  BlockShape shape_;
  detail::Indices indices_;
};

/// A matrix in arrays that the caller keeps alive. Making one neither allocates nor synchronizes.
template <class T>
class BlockMatrixView {
 public:
  BlockMatrixView(const BlockPattern& pattern, DeviceSpan<const T> values);

  template <class Index>
  static BlockMatrixView from_device(const BlockShape& shape, const Index* row_ptr,
                                     const Index* col_ind, const T* values) {
    return {BlockPattern::from_device(shape, row_ptr, col_ind), values};
  }

  const BlockShape& shape() const { return pattern_.shape(); }
  const BlockPattern& pattern() const { return pattern_; }
  DeviceSpan<const T> values() const { return values_; }

 private:
  BlockMatrixView(const BlockPattern& pattern, const T* values);

  BlockPattern pattern_;
  DeviceSpan<const T> values_;
};

/// A matrix with its own, validated, copy of the arrays.
template <class T>
class BlockMatrix {
 public:
  /// Both wait for `stream`, and throw WrongMemoryKind for an array that belongs to the other.
  template <class Index>
  static BlockMatrix from_host(const BlockShape& shape, const Index* row_ptr, const Index* col_ind,
                               const T* values, cudaStream_t stream = nullptr) {
    return BlockMatrix(Space::host, shape, {row_ptr, col_ind}, values, stream).validated(stream);
  }

  template <class Index>
  static BlockMatrix from_device(const BlockShape& shape, const Index* row_ptr,
                                 const Index* col_ind, const T* values,
                                 cudaStream_t stream = nullptr) {
    return BlockMatrix(Space::device, shape, {row_ptr, col_ind}, values, stream).validated(stream);
  }

  const BlockShape& shape() const { return pattern_.shape(); }
  const BlockPattern& pattern() const { return pattern_; }
  DeviceSpan<T> values() { return values_.span(); }
  DeviceSpan<const T> values() const { return values_.span(); }

  BlockMatrixView<T> view() const { return {pattern_, values()}; }
  operator BlockMatrixView<T>() const& { return view(); }

 private:
  BlockMatrix(Space space, const BlockShape& shape, detail::Indices indices, const T* values,
              cudaStream_t stream);

  BlockMatrix validated(cudaStream_t stream) && {
    pattern_.validate(stream);
    return std::move(*this);
  }

  friend struct detail::SparseResult;

  BlockPattern pattern_;
  DeviceBuffer row_ptr_;
  DeviceBuffer col_ind_;
  DeviceVector<T> values_;
};

}  // namespace warpcheck::kernels
