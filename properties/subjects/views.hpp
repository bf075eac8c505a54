// A subject's arguments as the kernel library takes them.
#pragma once

#include <warpcheck/kernels/block_matrix.hpp>
#include <warpcheck/kernels/tridiagonal.hpp>
#include <warpcheck/warpcheck.hpp>

namespace warpcheck::subjects {

template <class T, class Index>
kernels::BlockShape shape_of(const BlockCsr<T, Index>& a) {
  return {static_cast<std::int64_t>(a.block_rows),
          static_cast<std::int64_t>(a.block_cols),
          static_cast<std::int64_t>(a.blocks),
          static_cast<std::int64_t>(a.n_var),
          static_cast<std::int64_t>(a.n_eqn),
          a.column_major ? kernels::BlockLayout::column_major : kernels::BlockLayout::row_major,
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

/// Applies either library's preconditioner.
inline constexpr auto apply_preconditioner = [](auto& preconditioner, const auto& a) {
  const std::size_t size = shape_of(a).rows();
  preconditioner.set_relaxation(a.relaxation);
  preconditioner.apply(kernels::device_span(a.rhs, size, "rhs"),
                       kernels::device_span(a.x, size, "x"), a.stream);
};

}  // namespace warpcheck::subjects
