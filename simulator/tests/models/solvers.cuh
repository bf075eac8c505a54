// cuSPARSE's solvers give the results that were worked out by hand.
#pragma once

#include "operands.cuh"

template <class T, class Index>
void solve_triangles() {
  const Sparse sparse;
  const Vector<T> x(3, 3);
  const auto solves = [&](cusparseFillMode_t fill, cusparseDiagType_t diagonal,
                          cusparseOperation_t operation, const Vector<T>& rhs) {
    const Matrix<T, Index> a;
    a.use_triangle(fill, diagonal);
    const Spsv<T> spsv{sparse, a.id, rhs, x, 2, operation};
    const Bytes buffer(spsv.bytes());
    OK(spsv.call(cusparseSpSV_analysis, buffer.get()));
    OK(spsv.call(cusparseSpSV_solve));
    return x.holds({2, 4, 6});
  };
  EXPECT(solves(CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_NON_UNIT, plain, {2, 14, 36}));
  EXPECT(solves(CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_UNIT, transposed, {9, 20, 3}));
  EXPECT(solves(CUSPARSE_FILL_MODE_UPPER, CUSPARSE_DIAG_TYPE_UNIT, plain, {3, 11, 3}));
  EXPECT(solves(CUSPARSE_FILL_MODE_UPPER, CUSPARSE_DIAG_TYPE_NON_UNIT, transposed, {2, 11, 30}));
}

SCENARIO(spsv, runs_clean()) {
  solve_triangles<float, int64_t>();
  solve_triangles<double, int>();
}

template <class T>
void solve_tridiagonal() {
  const Sparse sparse;
  const Array<T> lower{0, 4, 6, 0, 1, 1}, diag{2, 5, 8, 3, 3, 3}, upper{1, 3, 0, 1, 1, 0},
      zeros{0, 0, 8};
  size_t bytes = 0;
  const auto solves = [&](auto size, auto solve, const T* of_diag, const Array<T>& b) {
    OK(size(sparse, 3, 2, lower, of_diag, upper, b, 4, &bytes));
    OK(solve(sparse, 3, 2, lower, of_diag, upper, b, 4, Bytes(bytes).get()));
    return b.holds({1, 2, 3, 9, 1, 0, 0, 9});
  };
  EXPECT(solves(form_for<T>(cusparseSgtsv2_bufferSizeExt, cusparseDgtsv2_bufferSizeExt),
                form_for<T>(cusparseSgtsv2, cusparseDgtsv2), zeros, {2, 13, 36, 9, 0, 4, 0, 9}));
  EXPECT(solves(
      form_for<T>(cusparseSgtsv2_nopivot_bufferSizeExt, cusparseDgtsv2_nopivot_bufferSizeExt),
      form_for<T>(cusparseSgtsv2_nopivot, cusparseDgtsv2_nopivot), diag,
      {4, 23, 36, 9, 2, 4, 0, 9}));
  const Array<T> x{4, 23, 36, 4, 5, 4};
  OK(form_for<T>(cusparseSgtsv2StridedBatch_bufferSizeExt,
                 cusparseDgtsv2StridedBatch_bufferSizeExt)(sparse, 3, lower, diag, upper, x, 2, 3,
                                                           &bytes));
  OK(form_for<T>(cusparseSgtsv2StridedBatch, cusparseDgtsv2StridedBatch)(
      sparse, 3, lower, diag, upper, x, 2, 3, Bytes(bytes).get()));
  EXPECT(x.holds({1, 2, 3, 1, 1, 1}));
}

SCENARIO(tridiagonal_solvers, runs_clean()) {
  solve_tridiagonal<float>();
  solve_tridiagonal<double>();
}

#ifndef WARPCHECK_NO_CUSPARSE_ILU0
using CsrInfo = Created<csrilu02Info_t, cusparseCreateCsrilu02Info, cusparseDestroyCsrilu02Info>;
using BsrInfo = Created<bsrilu02Info_t, cusparseCreateBsrilu02Info, cusparseDestroyBsrilu02Info>;
using SolveInfo = Created<bsrsv2Info_t, cusparseCreateBsrsv2Info, cusparseDestroyBsrsv2Info>;

/// Gives the row of the first zero pivot, or -1.
template <class T>
int factor_entries(const Array<int>& row_ptr, const Array<int>& col_ind, const Array<T>& values,
                   T boost = 0) {
  const Sparse sparse;
  const Properties properties;
  const CsrInfo info;
  const auto call = [&](auto routine, auto... last) {
    OK(routine(sparse, 3, row_ptr.at(3), properties, values, row_ptr, col_ind, info, last...));
  };
  int bytes = 0, position = 7;
  double tolerance = 0.1;
  OK(form_for<T>(cusparseScsrilu02_numericBoost, cusparseDcsrilu02_numericBoost)(
      sparse, info, boost != 0, &tolerance, &boost));
  call(form_for<T>(cusparseScsrilu02_bufferSize, cusparseDcsrilu02_bufferSize), &bytes);
  const Bytes buffer(bytes);
  call(form_for<T>(cusparseScsrilu02_analysis, cusparseDcsrilu02_analysis), levels, buffer.get());
  if (cusparseXcsrilu02_zeroPivot(sparse, info, &position) == CUSPARSE_STATUS_ZERO_PIVOT)
    return position;
  call(form_for<T>(cusparseScsrilu02, cusparseDcsrilu02), levels, buffer.get());
  const cusparseStatus_t status = cusparseXcsrilu02_zeroPivot(sparse, info, &position);
  EXPECT(status == (position < 0 ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ZERO_PIVOT));
  return position;
}

/// One buffer serves the factors and both solves, as in cuSPARSE's own example.
template <class T>
void factor_and_solve_blocks() {
  const Sparse sparse;
  const Properties lower, upper;
  OK(cusparseSetMatDiagType(lower, CUSPARSE_DIAG_TYPE_UNIT));
  OK(cusparseSetMatFillMode(upper, CUSPARSE_FILL_MODE_UPPER));
  const BsrInfo info;
  const SolveInfo of_lower, of_upper;
  const Array<int> row_ptr{0, 2, 4}, col_ind{0, 1, 0, 1};
  const Array<T> values{2, 1, 4, 5, 1, 0, 2, 3, 2, 4, 0, 3, 5, 4, 4, 6}, x{7, 32, 41, 42};
  const auto on_matrix = [&](auto routine, auto... last) {
    OK(routine(sparse, by_rows, 2, 4, upper, values, row_ptr, col_ind, 2, info, last...));
  };
  const auto on_triangle = [&](auto routine, cusparseMatDescr_t properties, auto... last) {
    OK(routine(sparse, by_rows, plain, 2, 4, properties, values, row_ptr, col_ind, 2, last...));
  };
  int bytes[3] = {}, position = 0;
  on_matrix(form_for<T>(cusparseSbsrilu02_bufferSize, cusparseDbsrilu02_bufferSize), bytes);
  on_triangle(form_for<T>(cusparseSbsrsv2_bufferSize, cusparseDbsrsv2_bufferSize), lower,
              of_lower.handle, bytes + 1);
  on_triangle(form_for<T>(cusparseSbsrsv2_bufferSize, cusparseDbsrsv2_bufferSize), upper,
              of_upper.handle, bytes + 2);
  const Bytes buffer(*std::max_element(bytes, bytes + 3));
  on_matrix(form_for<T>(cusparseSbsrilu02_analysis, cusparseDbsrilu02_analysis), levels,
            buffer.get());
  const auto analysis = form_for<T>(cusparseSbsrsv2_analysis, cusparseDbsrsv2_analysis);
  on_triangle(analysis, lower, of_lower.handle, levels, buffer.get());
  on_triangle(analysis, upper, of_upper.handle, levels, buffer.get());
  on_matrix(form_for<T>(cusparseSbsrilu02, cusparseDbsrilu02), levels, buffer.get());
  OK(cusparseXbsrilu02_zeroPivot(sparse, info, &position));
  EXPECT(values.holds({2, 1, 2, 3, 1, 0, 0, 3, 1, 1, 0, 1, 4, 1, 1, 2}));
  const T one = 1;
  const Array<T> between(size_t{4});
  const auto solve = form_for<T>(cusparseSbsrsv2_solve, cusparseDbsrsv2_solve);
  OK(solve(sparse, by_rows, plain, 2, 4, &one, lower, values, row_ptr, col_ind, 2, of_lower, x,
           between, levels, buffer));
  OK(solve(sparse, by_rows, plain, 2, 4, &one, upper, values, row_ptr, col_ind, 2, of_upper,
           between, x, levels, buffer));
  OK(cusparseXbsrsv2_zeroPivot(sparse, of_upper, &position));
  EXPECT(x.holds({1, 2, 3, 4}) && position == -1);
}
#endif

SCENARIO(incomplete_factors, runs_clean()) {
#ifndef WARPCHECK_NO_CUSPARSE_ILU0
  factor_and_solve_blocks<float>();
  factor_and_solve_blocks<double>();
  const Matrix<float> a;
  EXPECT(factor_entries(a.row_ptr, a.col_ind, a.values) == -1 &&
         a.values.holds({2, 1, 2, 3, 3, 2, 2}));
  EXPECT(factor_entries<double>(a.row_ptr, a.col_ind, {2, 1, 4, 2, 3, 6, 8}) == 1);
  EXPECT(factor_entries<double>(a.row_ptr, a.col_ind, {2, 1, 4, 2, 3, 6, 8}, 1) == -1);
  EXPECT(factor_entries<double>({0, 1, 2, 3}, {0, 1, 1}, {1, 1, 1}) == 2);
#endif
}
