// Matrices and vectors as the generic routines take them.
#pragma once

#include "cusparse/calls.hpp"

namespace warpcheck::kernels::cusparse {

using Matrix = Owner<cusparseSpMatDescr_t, cusparseDestroySpMat>;
using Vector = Owner<cusparseDnVecDescr_t, cusparseDestroyDnVec>;

template <class T>
constexpr cudaDataType value_type = std::is_same_v<T, float> ? CUDA_R_32F : CUDA_R_64F;

template <class T>
Matrix describe_matrix(const BlockMatrixView<T>& a) {
  const BlockShape& shape = a.shape();
  const auto index_type = a.pattern().index_bytes() == 4 ? CUSPARSE_INDEX_32I : CUSPARSE_INDEX_64I;
  void* row_ptr = const_cast<void*>(a.pattern().row_ptr());
  void* col_ind = const_cast<void*>(a.pattern().col_ind());
  void* values = const_cast<T*>(a.values().data());
  if (shape.n_var == 1) {
    return make<Matrix>("cusparseCreateCsr", cusparseCreateCsr, shape.block_rows, shape.block_cols,
                        shape.blocks, row_ptr, col_ind, values, index_type, index_type,
                        base_of(shape), value_type<T>);
  }
#if CUSPARSE_VERSION >= 12603
  const bool row_major = shape.layout == BlockLayout::row_major;
  return make<Matrix>("cusparseCreateBsr", cusparseCreateBsr, shape.block_rows, shape.block_cols,
                      shape.blocks, shape.n_var, shape.n_eqn, row_ptr, col_ind, values, index_type,
                      index_type, base_of(shape), value_type<T>,
                      row_major ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);
#else
  throw Unsupported("this cuSPARSE has no generic BSR matrices");
#endif
}

template <class T>
Vector describe_vector(DeviceSpan<const T> vector) {
  return make<Vector>("cusparseCreateDnVec", cusparseCreateDnVec, vector.size(),
                      const_cast<T*>(vector.data()), value_type<T>);
}

}  // namespace warpcheck::kernels::cusparse
