#include <warpcheck/kernels/block_matrix.hpp>

#include <algorithm>

#include "matrix/checks.hpp"
#include "memory/arguments.hpp"

namespace warpcheck::kernels {
namespace {

/// A matrix without rows needs no row_ptr.
std::size_t row_ptr_size(const BlockShape& shape) {
  return shape.block_rows == 0 ? 0 : shape.block_rows + 1;
}

const void* checked_array(Space space, const void* data, std::size_t size,
                          std::size_t element_bytes, std::string_view name) {
  return detail::checked_address(space, data, size, element_bytes, element_bytes, name,
                                 space == Space::host ? "use from_device" : "use from_host");
}

template <class T>
DeviceVector<T> copy_to_device(Space space, const void* data, std::size_t size,
                               cudaStream_t stream) {
  DeviceVector<T> result(size);
  detail::copy({space, data, size}, {Space::device, result.data(), size}, sizeof(T), stream);
  return result;
}

}  // namespace

void check_counts(const BlockShape& shape, std::uint64_t largest_index) {
  require_range("n_var", shape.n_var, 1, max_block_size);
  require_range("n_eqn", shape.n_eqn, 1, max_block_size);
  require_range("index_base", shape.index_base, 0, 1);
  const auto most = static_cast<std::int64_t>(
      std::min<std::uint64_t>(largest_index - shape.index_base, max_count));
  require_range("block_rows", shape.block_rows, 0, most);
  require_range("block_cols", shape.block_cols, 0, most);
  require_range("blocks", shape.blocks, 0, shape.block_rows && shape.block_cols ? most : 0);
}

BlockPattern::BlockPattern(Space space, const BlockShape& shape, detail::Indices indices)
    : shape_(shape), indices_(indices) {
  check_counts(shape, indices.largest);
  indices_.row_ptr =
      checked_array(space, indices.row_ptr, row_ptr_size(shape), indices.bytes, "row_ptr");
  indices_.col_ind = checked_array(space, indices.col_ind, shape.blocks, indices.bytes, "col_ind");
}

template <class T>
BlockMatrixView<T>::BlockMatrixView(const BlockPattern& pattern, DeviceSpan<const T> values)
    : pattern_(pattern), values_(values) {
  require_size("values", values.size(), shape().values());
}

template <class T>
BlockMatrixView<T>::BlockMatrixView(const BlockPattern& pattern, const T* values)
    : pattern_(pattern) {
  const std::size_t size = shape().values();
  const void* address = checked_array(Space::device, values, size, sizeof(T), "values");
  values_ = {detail::Trusted{}, static_cast<const T*>(address), size};
}

template <class T>
BlockMatrix<T>::BlockMatrix(Space space, const BlockShape& shape, detail::Indices indices,
                            const T* values, cudaStream_t stream)
    : pattern_(space, shape, indices) {
  const void* address = checked_array(space, values, shape.values(), sizeof(T), "values");
  row_ptr_ = copy_to_device<std::byte>(space, pattern_.row_ptr(),
                                       row_ptr_size(shape) * indices.bytes, stream);
  col_ind_ =
      copy_to_device<std::byte>(space, pattern_.col_ind(), shape.blocks * indices.bytes, stream);
  values_ = copy_to_device<T>(space, address, shape.values(), stream);
  pattern_.indices_.row_ptr = row_ptr_.data();
  pattern_.indices_.col_ind = col_ind_.data();
}

template class BlockMatrixView<float>;
template class BlockMatrixView<double>;
template class BlockMatrix<float>;
template class BlockMatrix<double>;

}  // namespace warpcheck::kernels
