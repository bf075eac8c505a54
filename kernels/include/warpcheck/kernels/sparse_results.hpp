// Operations that make a matrix. They are plain, and not tuned: each lists all of its terms, and
// sorts them. T is float or double.
//
// A result has ascending columns, and a block wherever there is a term, even if terms cancel. It
// has the index base, the width of indices and the layout of the first argument, and the same bits
// on every run. Columns may repeat in an argument. Each call validates, allocates, and waits for
// `stream`; it throws Unsupported for 2^31 terms, block rows or block columns.
#pragma once

#include <warpcheck/kernels/block_matrix.hpp>

namespace warpcheck::kernels {

/// left right, for square blocks of one size.
template <class T>
BlockMatrix<T> spgemm(const BlockMatrixView<T>& left, const BlockMatrixView<T>& right,
                      cudaStream_t stream = nullptr);

/// left + right.
template <class T>
BlockMatrix<T> spadd(const BlockMatrixView<T>& left, const BlockMatrixView<T>& right,
                     cudaStream_t stream = nullptr);

template <class T>
BlockMatrix<T> transpose(const BlockMatrixView<T>& a, cudaStream_t stream = nullptr);

namespace detail {
template <class T>
BlockMatrix<T> assemble(const BlockShape& shape, Indices triplets, const T* values,
                        cudaStream_t stream);
}

/// The sum of `shape.blocks` triplets in device memory, which come in any order.
template <class T, class Index>
BlockMatrix<T> assemble(const BlockShape& shape, const Index* row_ind, const Index* col_ind,
                        const T* values, cudaStream_t stream = nullptr) {
  return detail::assemble(shape, {row_ind, col_ind}, values, stream);
}

}  // namespace warpcheck::kernels
