// cuSPARSE's products and conversions give the results that were worked out by hand.
#pragma once

#include "operands.cuh"

template <class T, class Index>
void multiply_in_each_format() {
  const Sparse sparse;
  const Matrix<T, Index> a;
  const Array<Index> row_ind{0, 0, 1, 1, 1, 2, 2};
  Descriptor by_columns, entries;
  OK(cusparseCreateCsc(&by_columns.handle, 3, 3, 7, a.row_ptr, a.col_ind, a.values, index_of<Index>,
                       index_of<Index>, from_0, type_of<T>));
  OK(cusparseCreateCoo(&entries.handle, 3, 3, 7, row_ind, a.col_ind, a.values, index_of<Index>,
                       from_0, type_of<T>));
  const Vector<T> x{1, 2, 3}, y(3, 3);
  const auto gives = [&](cusparseSpMatDescr_t matrix, cusparseOperation_t operation,
                         const std::vector<double>& wanted) {
    Spmv<T>{sparse, matrix, x, y, 1, 0, operation}.run();
    return y.holds(wanted);
  };
  EXPECT(gives(a.id, plain, {4, 23, 36}) && gives(a.id, transposed, {10, 29, 30}));
  EXPECT(gives(entries, plain, {4, 23, 36}) && gives(entries, transposed, {10, 29, 30}));
  EXPECT(gives(by_columns, plain, {10, 29, 30}) && gives(by_columns, transposed, {4, 23, 36}));
  Spmv<T>{sparse, a.id, x, y, 2, -1}.run();
  EXPECT(y.holds({4, 23, 36}));
}

SCENARIO(spmv_in_each_format, runs_clean()) {
  multiply_in_each_format<float, int>();
  multiply_in_each_format<float, int64_t>();
  multiply_in_each_format<double, int>();
  multiply_in_each_format<double, int64_t>();
}

template <class T>
void multiply_blocks() {
  const Sparse sparse;
  const Properties properties;
  OK(cusparseSetMatIndexBase(properties, CUSPARSE_INDEX_BASE_ONE));
  const Array<int> row_ptr{1, 3}, col_ind{1, 2};
  const Array<T> values{1, 2, 3, 4, 5, 6, 7, 8};
  const Vector<T> x{1, 0, 0, 2}, y{1, 1};
  const T one = 1;
  const auto bsrmv = form_for<T>(cusparseSbsrmv, cusparseDbsrmv);
  OK(bsrmv(sparse, by_rows, plain, 1, 2, 2, &one, properties, values, row_ptr, col_ind, 2, x, &one,
           y));
  EXPECT(y.holds({14, 20}));
  OK(bsrmv(sparse, CUSPARSE_DIRECTION_COLUMN, plain, 1, 2, 2, &one, properties, values, row_ptr,
           col_ind, 2, x, &one, y));
  EXPECT(y.holds({29, 38}));
#if CUSPARSE_VERSION >= 12603
  Descriptor a;
  OK(cusparseCreateBsr(&a.handle, 1, 2, 2, 2, 2, row_ptr, col_ind, values, CUSPARSE_INDEX_32I,
                       CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ONE, type_of<T>,
                       CUSPARSE_ORDER_ROW));
  Spmv<T>{sparse, a, x, y}.run();
  EXPECT(y.holds({13, 19}));
#endif
}

SCENARIO(spmv_of_blocks, runs_clean()) {
  multiply_blocks<float>();
  multiply_blocks<double>();
}

template <class T, class Index>
void multiply_columns() {
  const Sparse sparse;
  const Matrix<T, Index> a;
  const Array<T> b{1, 2, 3, NAN, 1, 0, 0, NAN}, c(6, 1);
  Owned<cusparseDnMatDescr_t, cusparseDestroyDnMat> columns, rows, result;
  OK(cusparseCreateDnMat(&columns.handle, 3, 2, 4, b, type_of<T>, CUSPARSE_ORDER_COL));
  OK(cusparseCreateDnMat(&rows.handle, 2, 3, 4, b, type_of<T>, CUSPARSE_ORDER_ROW));
  OK(cusparseCreateDnMat(&result.handle, 3, 2, 3, c, type_of<T>, CUSPARSE_ORDER_COL));
  const auto multiply = [&](cusparseOperation_t of_a, cusparseOperation_t of_b,
                            cusparseDnMatDescr_t right, T beta) {
    const T one = 1;
    const auto call = [&](auto routine, auto last) {
      OK(routine(sparse, of_a, of_b, &one, a.id, right, &beta, result, type_of<T>,
                 CUSPARSE_SPMM_ALG_DEFAULT, last));
    };
    size_t bytes = 0;
    call(cusparseSpMM_bufferSize, &bytes);
    const Bytes buffer(bytes + 1);
    call(cusparseSpMM_preprocess, buffer.get());
    call(cusparseSpMM, buffer.get());
  };
  multiply(plain, plain, columns, 1);
  EXPECT(c.holds({5, 24, 37, 3, 5, 1}));
  multiply(transposed, transposed, rows, 0);
  EXPECT(c.holds({10, 29, 30, 2, 1, 0}));
}

SCENARIO(spmm, runs_clean()) {
  multiply_columns<float, int64_t>();
  multiply_columns<double, int>();
}

/// Squares the matrix, step by step.
template <class T>
struct Spgemm {
  Spgemm() {
    OK(cusparseCreateCsr(&c.handle, 3, 3, 0, row_ptr, nullptr, nullptr, CUSPARSE_INDEX_32I,
                         CUSPARSE_INDEX_32I, from_0, type_of<T>));
  }

  template <class Routine, class... Last>
  cusparseStatus_t call(Routine routine, Last... last) const {
    return routine(sparse, plain, plain, &alpha, a.id, a.id, &beta, c, type_of<T>, algorithm,
                   progress, last...);
  }

  template <class Routine>
  std::unique_ptr<Bytes> with_buffer(Routine routine) const {
    size_t bytes = 0;
    OK(call(routine, &bytes, nullptr));
    auto buffer = std::make_unique<Bytes>(bytes);
    OK(call(routine, &bytes, buffer->get()));
    return buffer;
  }

  void expect_square() const {
    int64_t rows = 0, cols = 0, entries = 0;
    OK(cusparseSpMatGetSize(c, &rows, &cols, &entries));
    EXPECT(entries == 9);
    const Array<int> col_ind(size_t{9});
    const Array<T> values(size_t{9});
    OK(cusparseCsrSetPointers(c, row_ptr, col_ind, values));
    OK(call(cusparseSpGEMM_copy));
    EXPECT(row_ptr.holds({0, 3, 6, 9}) && col_ind.holds({0, 1, 2, 0, 1, 2, 0, 1, 2}));
    EXPECT(values.holds({16, 14, 6, 56, 94, 78, 48, 156, 164}));
  }

  Sparse sparse;
  Matrix<T> a;
  Array<int> row_ptr = Array<int>(size_t{4});
  Descriptor c;
  Created<cusparseSpGEMMDescr_t, cusparseSpGEMM_createDescr, cusparseSpGEMM_destroyDescr> progress;
  cusparseSpGEMMAlg_t algorithm = CUSPARSE_SPGEMM_DEFAULT;
  T alpha = 2;
  T beta = 0;
};

SCENARIO(spgemm, runs_clean()) {
  const Spgemm<float> square;
  const auto first = square.with_buffer(cusparseSpGEMM_workEstimation);
  const auto second = square.with_buffer(cusparseSpGEMM_compute);
  square.expect_square();
}

SCENARIO(spgemm_in_chunks, runs_clean()) {
  Spgemm<double> square;
  square.algorithm = CUSPARSE_SPGEMM_ALG3;
  const auto first = square.with_buffer(cusparseSpGEMM_workEstimation);
  int64_t terms = 0;
  OK(cusparseSpGEMM_getNumProducts(square.progress, &terms));
  EXPECT(terms == 17);
  size_t third_bytes = 0, second_bytes = 0;
  OK(square.call(cusparseSpGEMM_estimateMemory, 0.5F, &third_bytes, nullptr, nullptr));
  OK(square.call(cusparseSpGEMM_estimateMemory, 0.5F, &third_bytes, Bytes(third_bytes).get(),
                 &second_bytes));
  const Bytes second(second_bytes);
  OK(square.call(cusparseSpGEMM_compute, &second_bytes, second.get()));
  square.expect_square();
}

SCENARIO(conversions, runs_clean()) {
  const Sparse sparse;
  const Array<int> row_ptr{1, 3, 3, 4}, col_ind{2, 1, 2}, col_ptr(size_t{3}), row_ind(size_t{3}),
      again(size_t{4});
  const Array<float> values{5, 6, 7}, moved(size_t{3});
  constexpr auto from_1 = CUSPARSE_INDEX_BASE_ONE;
  const auto call = [&](auto routine, auto last) {
    OK(routine(sparse, 3, 2, 3, values, row_ptr, col_ind, moved, col_ptr, row_ind, CUDA_R_32F,
               CUSPARSE_ACTION_NUMERIC, from_1, CUSPARSE_CSR2CSC_ALG1, last));
  };
  size_t bytes = 0;
  call(cusparseCsr2cscEx2_bufferSize, &bytes);
  call(cusparseCsr2cscEx2, Bytes(bytes).get());
  EXPECT(col_ptr.holds({1, 2, 4}) && row_ind.holds({1, 1, 3}) && moved.holds({6, 5, 7}));
  OK(cusparseXcsr2coo(sparse, row_ptr, 3, 3, col_ind, from_1));
  OK(cusparseXcoo2csr(sparse, col_ind, 3, 3, again, from_1));
  EXPECT(col_ind.holds({1, 1, 3}) && again.holds({1, 3, 3, 4}));
}
