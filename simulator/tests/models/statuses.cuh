// cuSPARSE's descriptors, and what it answers to bad arguments.
#pragma once

#include <cstring>

#include "products.cuh"
#include "solvers.cuh"

constexpr auto invalid = CUSPARSE_STATUS_INVALID_VALUE;
constexpr auto success = CUSPARSE_STATUS_SUCCESS;
constexpr auto unsupported = CUSPARSE_STATUS_NOT_SUPPORTED;

SCENARIO(descriptors_give_back_what_they_hold, runs_clean()) {
  const Sparse sparse;
  const Matrix<float, int64_t> a;
  const Vector<double> x{1, 2};
  const Properties properties;
  int64_t rows = 0, cols = 0, entries = 0;
  void *row_ptr = nullptr, *col_ind = nullptr, *values = nullptr;
  cusparseIndexType_t of_rows{}, of_columns{};
  cusparseIndexBase_t base{};
  cudaDataType type{};
  OK(cusparseCsrGet(a.id, &rows, &cols, &entries, &row_ptr, &col_ind, &values, &of_rows,
                    &of_columns, &base, &type));
  EXPECT(rows == 3 && entries == 7 && col_ind == a.col_ind.get() && of_rows == CUSPARSE_INDEX_64I &&
         type == CUDA_R_32F);
  OK(cusparseDnVecSetValues(x.id, x.get() + 1));
  OK(cusparseDnVecGet(x.id, &rows, &values, &type));
  EXPECT(rows == 2 && values == x.get() + 1 && type == CUDA_R_64F);
  OK(cusparseSetMatFillMode(properties, CUSPARSE_FILL_MODE_UPPER));
  EXPECT(cusparseGetMatFillMode(properties) == CUSPARSE_FILL_MODE_UPPER);
  int version = 0;
  OK(cusparseGetVersion(sparse, &version));
  EXPECT(version == CUSPARSE_VERSION);
  EXPECT(std::strcmp(cusparseGetErrorString(invalid), "invalid value") == 0);
  EXPECT(std::strcmp(cusparseGetErrorName(unsupported), "CUSPARSE_STATUS_NOT_SUPPORTED") == 0);
}

SCENARIO(descriptors_refuse_bad_arguments, runs_clean()) {
  const Sparse sparse;
  const Properties properties;
  const Matrix<> a;
  cusparseSpMatDescr_t matrix = nullptr;
  cusparseDnVecDescr_t vector = nullptr;
  cusparseDnMatDescr_t dense = nullptr;
  int version = 0;
  const auto csr = [&](int rows, int entries, int* row_ptr) {
    return cusparseCreateCsr(&matrix, rows, 3, entries, row_ptr, a.col_ind, a.values,
                             CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, from_0, CUDA_R_64F);
  };
  STATUS(invalid, cusparseCreate(nullptr));
  STATUS(success, cusparseDestroy(nullptr));
  STATUS(invalid, cusparseGetVersion(nullptr, &version));
  STATUS(invalid, cusparseSetStream(nullptr, nullptr));
  STATUS(invalid, cusparseSetPointerMode(sparse, static_cast<cusparsePointerMode_t>(5)));
  STATUS(invalid, cusparseSetMatType(properties, static_cast<cusparseMatrixType_t>(9)));
  STATUS(CUSPARSE_STATUS_NOT_INITIALIZED, cusparseSetMatIndexBase(nullptr, from_0));
  STATUS(success, cusparseDestroyMatDescr(nullptr));
  STATUS(success, cusparseDestroySpMat(nullptr));
  STATUS(success, cusparseDestroyDnVec(nullptr));
  STATUS(invalid, csr(-1, 7, a.row_ptr));
  STATUS(success, csr(3, 7, nullptr));
  STATUS(success, csr(3, 0, nullptr));
  STATUS(invalid, csr(3, 10, a.row_ptr));
  STATUS(invalid, cusparseCreateDnVec(&vector, -1, a.values, CUDA_R_64F));
  STATUS(success, cusparseCreateDnVec(&vector, 3, nullptr, CUDA_R_64F));
  STATUS(success, cusparseCreateDnVec(&vector, 0, nullptr, CUDA_R_64F));
  STATUS(success, cusparseDnVecSetValues(vector, nullptr));
  STATUS(invalid, cusparseCreateDnMat(&dense, 3, 2, 2, a.values, CUDA_R_64F, CUSPARSE_ORDER_COL));
  STATUS(invalid, cusparseSpMatSetAttribute(a.id, CUSPARSE_SPMAT_FILL_MODE, &version, 1));
  STATUS(invalid, cusparseCooSetPointers(a.id, a.row_ptr, a.col_ind, a.values));
  EXPECT(!statuses_differ);
}

SCENARIO(products_refuse_bad_arguments, runs_clean()) {
  const Sparse sparse;
  const Properties general, symmetric;
  OK(cusparseSetMatType(symmetric, CUSPARSE_MATRIX_TYPE_SYMMETRIC));
  const Matrix<> a;
  const Matrix<float> narrow;
  const Vector<double> x{1, 2, 3}, y{0, 0, 0}, pair{1, 2};
  const Vector<float> of_floats{1, 2, 3};
  const Array<int> one_block{0, 1};
  const double one = 1;
  size_t bytes = 0;
  const auto bsrmv = [&](cusparseOperation_t operation, int rows, cusparseMatDescr_t properties,
                         int block_size) {
    return cusparseDbsrmv(sparse, by_rows, operation, rows, 1, rows, &one, properties, a.values,
                          one_block, one_block, block_size, x, &one, y);
  };
  STATUS(success, bsrmv(plain, 0, general, 2));
  STATUS(invalid, bsrmv(plain, 1, general, 1));
  STATUS(invalid, bsrmv(plain, 1, general, 0));
  STATUS(invalid, bsrmv(plain, -1, general, 2));
  STATUS(invalid, bsrmv(transposed, 1, general, 2));
  STATUS(invalid, bsrmv(plain, 1, nullptr, 2));
  STATUS(CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED, bsrmv(plain, 1, symmetric, 2));
  const auto size = [&](const Spmv<double>& spmv) {
    return spmv.call(cusparseSpMV_bufferSize, &bytes);
  };
  STATUS(invalid, size({nullptr, a.id, x, y}));
  STATUS(invalid, size({sparse, nullptr, x, y}));
  STATUS(invalid, size({sparse, a.id, pair, y}));
  STATUS(invalid, size({sparse, a.id, x, pair}));
  STATUS(success, size({sparse, narrow.id, x, y}));
  STATUS(unsupported,
         Spmv<float>{sparse, a.id, of_floats, of_floats}.call(cusparseSpMV_bufferSize, &bytes));
  STATUS(invalid, Spmv<double>{sparse, a.id, x, y}.call(cusparseSpMV_bufferSize, nullptr));
  Descriptor mixed;
  STATUS(unsupported,
         cusparseCreateCsr(&mixed.handle, 3, 3, 7, a.row_ptr, a.col_ind, a.values,
                           CUSPARSE_INDEX_64I, CUSPARSE_INDEX_32I, from_0, CUDA_R_64F));
#if CUSPARSE_VERSION >= 12603
  const auto blocks = [&](int n_var, int n_eqn, cusparseOperation_t operation) {
    Descriptor matrix;
    const Array<int> row_ptr{0, 1, 1};
    const cusparseStatus_t made = cusparseCreateBsr(
        &matrix.handle, 2 / n_var, 2 / n_eqn, 1, n_var, n_eqn, row_ptr, one_block, a.values,
        CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, from_0, CUDA_R_64F, CUSPARSE_ORDER_ROW);
    const Vector<double> result{0, 0};
    const Spmv<double> spmv{sparse, matrix, pair, result, 1, 0, operation};
    return made != success ? made : spmv.call(cusparseSpMV, Bytes(4096).get());
  };
  STATUS(unsupported, blocks(1, 1, plain));
  STATUS(invalid, blocks(2, 1, plain));
  STATUS(unsupported, blocks(2, 2, transposed));
#endif
  const Spgemm<double> square;
  STATUS(unsupported, cusparseSpGEMM_workEstimation(
                          sparse, transposed, plain, &one, a.id, a.id, &square.beta, square.c,
                          CUDA_R_64F, square.algorithm, square.progress, &bytes, nullptr));
  const auto first = square.with_buffer(cusparseSpGEMM_workEstimation);
  bytes = 8;
  STATUS(CUSPARSE_STATUS_INSUFFICIENT_RESOURCES,
         square.call(cusparseSpGEMM_compute, &bytes, Bytes(4096).get()));
  EXPECT(!statuses_differ);
}

SCENARIO(solvers_refuse_bad_arguments, runs_clean()) {
  const Sparse sparse;
  const Matrix<> a;
  const Vector<double> x{1, 2, 3}, pair{1, 2};
  const Bytes buffer(1 << 20);
  size_t bytes = 0;
  STATUS(success, cusparseDgtsv2_bufferSizeExt(sparse, 2, 1, x, x, x, x, 2, &bytes));
  STATUS(invalid, cusparseDgtsv2(sparse, 2, 1, x, x, x, x, 2, buffer));
  STATUS(invalid, cusparseDgtsv2(sparse, 3, 1, x, x, x, x, 2, buffer));
  STATUS(invalid, cusparseDgtsv2_nopivot(sparse, 2, 1, x, x, x, x, 2, buffer));
  STATUS(invalid, cusparseDgtsv2StridedBatch(sparse, 2, x, x, x, x, 1, 2, buffer));
  STATUS(invalid, cusparseDgtsv2StridedBatch(sparse, 3, x, x, x, x, 1, 2, buffer));
  STATUS(invalid, cusparseDgtsv2StridedBatch(sparse, 3, x, x, x, x, 0, 3, buffer));

  STATUS(invalid, Spsv<double>{sparse, nullptr, x, x}.call(cusparseSpSV_bufferSize, &bytes));

  const Spsv<double> too_short{sparse, a.id, pair, x};
  STATUS(success, too_short.call(cusparseSpSV_bufferSize, &bytes));
#ifndef WARPCHECK_NO_CUSPARSE_ILU0
  const Properties properties;
  const BsrInfo info;
  const auto analysis = [&](int rows, char* scratch) {
    return cusparseDbsrilu02_analysis(sparse, by_rows, rows, 7, properties, a.values, a.row_ptr,
                                      a.col_ind, 1, info, levels, scratch);
  };
  STATUS(invalid, analysis(-1, buffer));
  STATUS(invalid, analysis(3, buffer.get() + 1));
  STATUS(success, analysis(3, buffer.get() + 8));
  STATUS(success, analysis(3, buffer));
#endif
  EXPECT(!statuses_differ);
}
