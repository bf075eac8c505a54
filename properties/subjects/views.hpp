// A subject's arguments as the kernel library takes them.
#pragma once

#include <warpcheck/kernels/block_matrix.hpp>
#include <warpcheck/kernels/spmm.hpp>
#include <warpcheck/kernels/triangular.hpp>
#include <warpcheck/kernels/tridiagonal.hpp>
#include <warpcheck/warpcheck.hpp>

namespace warpcheck::subjects {

template <class Arguments>
kernels::BlockLayout layout_of(const Arguments& a) {
  return a.column_major ? kernels::BlockLayout::column_major : kernels::BlockLayout::row_major;
}

template <class T, class Index>
kernels::BlockShape shape_of(const BlockCsr<T, Index>& a) {
  return {static_cast<std::int64_t>(a.block_rows), static_cast<std::int64_t>(a.block_cols),
          static_cast<std::int64_t>(a.blocks),     static_cast<std::int64_t>(a.n_var),
          static_cast<std::int64_t>(a.n_eqn),      layout_of(a),
          static_cast<int>(a.index_base)};
}

template <class T, class Index>
kernels::BlockMatrixView<T> matrix_of(const BlockCsr<T, Index>& a) {
  return kernels::BlockMatrixView<T>::from_device(shape_of(a), a.row_ptr, a.col_ind, a.values);
}

template <class T>
kernels::TridiagonalBatch<T> systems_of(const TridiagonalArguments<T>& a) {
  const kernels::TridiagonalShape shape{a.n, a.batch, a.stride};
  const std::size_t size = shape.extent();
  return {shape, kernels::device_span(a.lower, size, "lower"),
          kernels::device_span(a.diag, size, "diag"), kernels::device_span(a.upper, size, "upper")};
}

template <class Arguments>
kernels::Triangle triangle_of(const Arguments& a) {
  return a.upper_triangle ? kernels::Triangle::upper : kernels::Triangle::lower;
}

template <class Arguments>
kernels::Diagonal diagonal_of(const Arguments& a) {
  return a.unit_diagonal ? kernels::Diagonal::unit : kernels::Diagonal::stored;
}

template <class T>
kernels::Columns<T> columns_of(T* data, std::int64_t count, std::int64_t leading_dimension,
                               const char* name) {
  return {kernels::device_span(data, count * leading_dimension, name), count, leading_dimension};
}

/// Copies a result into the subject's arrays. One with no rows has no offsets of its own.
template <class T, class Index>
void deliver(const kernels::BlockMatrix<T>& c, const CsrResult<T, Index>& result,
             cudaStream_t stream) {
  const kernels::BlockShape& shape = c.shape();
  const auto to = result(shape.blocks);
  const auto copy = [&](const void* from, Index* into, std::size_t count, const char* name) {
    kernels::copy(kernels::device_span(static_cast<const Index*>(from), count),
                  kernels::device_span(into, count, name), stream);
  };
  const kernels::DeviceVector<Index> base(std::vector<Index>(1, shape.index_base), stream);
  copy(shape.block_rows == 0 ? base.data() : c.pattern().row_ptr(), to.row_ptr,
       shape.block_rows + 1, "row_ptr");
  copy(c.pattern().col_ind(), to.col_ind, shape.blocks, "col_ind");
  kernels::copy(c.values(), kernels::device_span(to.values, shape.values(), "values"), stream);
}

/// Applies either library's preconditioner.
inline constexpr auto apply_preconditioner = [](auto& preconditioner, const auto& a) {
  const std::size_t size = shape_of(a).rows();
  preconditioner.set_relaxation(a.relaxation);
  preconditioner.apply(kernels::device_span(a.rhs, size, "rhs"),
                       kernels::device_span(a.x, size, "x"), a.stream);
};

}  // namespace warpcheck::subjects
