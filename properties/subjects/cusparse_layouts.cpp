// cuSPARSE on the other formats and types, which holds their layouts to NVIDIA's.
#include <cusparse.h>

#include <stdexcept>

#include "cusparse.hpp"

namespace warpcheck::subjects {
namespace {

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorName(status));
}

template <class T>
constexpr cudaDataType data_type = std::is_same_v<T, float>    ? CUDA_R_32F
                                   : std::is_same_v<T, double> ? CUDA_R_64F
                                                               : CUDA_C_64F;

template <class T, class Stored>
cusparseConstSpMatDescr_t describe(const SpmvArguments<T, int, Stored>& a) {
  constexpr auto index = CUSPARSE_INDEX_32I;
  const auto base = a.index_base == 0 ? CUSPARSE_INDEX_BASE_ZERO : CUSPARSE_INDEX_BASE_ONE;
  cusparseConstSpMatDescr_t matrix = nullptr;
#if CUSPARSE_VERSION >= 12100
  if (a.slice_height > 0) {
    check(cusparseCreateConstSlicedEll(&matrix, a.block_rows, a.block_cols, a.blocks, a.capacity,
                                       a.slice_height, a.slice_ptr, a.col_ind, a.values, index,
                                       index, base, data_type<Stored>));
    return matrix;
  }
#endif
  check(a.row_ptr == nullptr
            ? cusparseCreateConstCoo(&matrix, a.block_rows, a.block_cols, a.blocks, a.row_ind,
                                     a.col_ind, a.values, index, base, data_type<Stored>)
            : cusparseCreateConstCsr(&matrix, a.block_rows, a.block_cols, a.blocks, a.row_ptr,
                                     a.col_ind, a.values, index, index, base, data_type<Stored>));
  return matrix;
}

/// The subject is transposed if it is conjugated.
template <class T, class Stored>
Subject with_spmv(SpmvDeclaration<T, int, Stored> declaration) {
  return declaration.needs_gpu().short_sweep().block_sizes(1, 1).alpha_beta().any_stream().run(
      [](const auto& a) {
        cusparseConstSpMatDescr_t matrix = describe(a);
        cusparseConstDnVecDescr_t x = nullptr;
        cusparseDnVecDescr_t y = nullptr;
        check(cusparseCreateConstDnVec(&x, a.conjugated ? a.block_rows : a.block_cols, a.x,
                                       data_type<T>));
        check(
            cusparseCreateDnVec(&y, a.conjugated ? a.block_cols : a.block_rows, a.y, data_type<T>));
        const auto call = [&](auto routine, auto last) {
          check(routine(handle().on(a.stream),
                        a.conjugated ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
                                     : CUSPARSE_OPERATION_NON_TRANSPOSE,
                        &a.alpha, matrix, x, &a.beta, y, data_type<T>, CUSPARSE_SPMV_ALG_DEFAULT,
                        last));
        };
        std::size_t bytes = 0;
        call(cusparseSpMV_bufferSize, &bytes);
        kernels::DeviceBuffer workspace(bytes);
        call(cusparseSpMV, workspace.data());
        check(cusparseDestroySpMat(matrix));
        check(cusparseDestroyDnVec(x));
        check(cusparseDestroyDnVec(y));
      });
}

void solve_interleaved(const TridiagonalArguments<double>& a) {
  constexpr int thomas = 0;
  const auto call = [&](auto routine, auto last) {
    check(routine(handle().on(a.stream), thomas, a.n, const_cast<double*>(a.lower),
                  const_cast<double*>(a.diag), const_cast<double*>(a.upper), a.x, a.batch, last));
  };
  std::size_t bytes = 0;
  call(cusparseDgtsvInterleavedBatch_bufferSizeExt, &bytes);
  kernels::DeviceBuffer workspace(bytes);
  call(cusparseDgtsvInterleavedBatch, workspace.data());
}

const Subject subjects[] = {
    with_spmv(spmv<double>("cusparse_spmv_coo").stored_as(coo).any_index_base()),
#if CUSPARSE_VERSION >= 12100
    with_spmv(spmv<double>("cusparse_spmv_sliced_ell").stored_as(sliced_ell(32))),
#endif
    with_spmv(spmv<double, int, float>("cusparse_spmv_mixed")),
    with_spmv(spmv<cuDoubleComplex>("cusparse_spmv_adjoint_c64").transposed().conjugated()),
    tridiagonal<double>("cusparse_tridiagonal_interleaved")
        .needs_gpu()
        .short_sweep()
        .sizes(2, 4097)
        .interleaved()
        .in_place()
        .overwrites_inputs()
        .any_stream()
        .run(solve_interleaved),
};

}  // namespace
}  // namespace warpcheck::subjects
