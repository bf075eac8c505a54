// cuBLAS gives the results that were worked out by hand.
#pragma once

#include "operands.cuh"

template <class T>
void update_vectors() {
  const Blas blas;
  const T two = 2;
  const Array<T> x{1, 2, 3}, y{10, 0, 20, 0, 30};
  OK(form_for<T>(cublasSaxpy, cublasDaxpy)(blas, 3, &two, x, 1, y, 2));
  EXPECT(y.holds({12, 0, 24, 0, 36}));
  OK(form_for<T>(cublasSscal_64, cublasDscal_64)(blas, 2, &two, y, 4));
  EXPECT(y.holds({24, 0, 24, 0, 72}));
  OK(form_for<T>(cublasScopy, cublasDcopy)(blas, 3, x, -1, y, 1));
  EXPECT(y.holds({3, 2, 1, 0, 72}));
  OK(form_for<T>(cublasSswap, cublasDswap)(blas, 2, x, 1, y, 4));
  EXPECT(x.holds({3, 72, 3}) && y.holds({1, 2, 1, 0, 2}));
}

SCENARIO(blas_updates_vectors, runs_clean()) {
  update_vectors<float>();
  update_vectors<double>();
}

template <class T>
void reduce_vectors(T huge) {
  const Blas blas;
  const Array<T> x{3, -4, 0, 4}, large{3 * huge, 4 * huge}, ones(100, 1), on_device(1, 0);
  T result = 0;
  int position = 0;
  OK(form_for<T>(cublasSdot, cublasDdot)(blas, 4, x, 1, x, -1, &result));
  EXPECT(result == 24);
  OK(form_for<T>(cublasSnrm2, cublasDnrm2)(blas, 2, large, 1, &result));
  EXPECT(std::abs(result / huge - 5) < 1e-5);
  OK(form_for<T>(cublasSasum, cublasDasum)(blas, 4, x, 1, &result));
  OK(form_for<T>(cublasIsamax, cublasIdamax)(blas, 4, x, 1, &position));
  EXPECT(result == 11 && position == 2);
  OK(form_for<T>(cublasSdot, cublasDdot)(blas, 0, x, 1, x, 1, &result));
  EXPECT(result == 0);
  OK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
  OK(form_for<T>(cublasSnrm2_64, cublasDnrm2_64)(blas, 100, ones, 1, on_device));
  OK(form_for<T>(cublasSscal, cublasDscal)(blas, 4, on_device, x, 1));
  EXPECT(x.holds({30, -40, 0, 40}));
}

SCENARIO(blas_reduces_vectors, runs_clean()) {
  reduce_vectors<float>(1e30F);
  reduce_vectors<double>(1e300);
}

template <class T>
void multiply_dense() {
  const Blas blas;
  const T one = 1, two = 2, zero = 0;
  // Two rows of three, by columns that are three apart.
  const Array<T> a{1, 4, NAN, 2, 5, NAN, 3, 6}, x{1, 0, -1}, y{1, 2}, z(size_t{3}), c(size_t{4});
  OK(form_for<T>(cublasSgemv, cublasDgemv)(blas, CUBLAS_OP_N, 2, 3, &two, a, 3, x, 1, &one, y, 1));
  EXPECT(y.holds({-3, -2}));
  OK(form_for<T>(cublasSgemv, cublasDgemv)(blas, CUBLAS_OP_T, 2, 3, &one, a, 3, y, 1, &zero, z, 1));
  EXPECT(z.holds({-11, -16, -21}));
  OK(form_for<T>(cublasSgemm, cublasDgemm)(blas, CUBLAS_OP_N, CUBLAS_OP_T, 2, 2, 3, &one, a, 3, a,
                                           3, &zero, c, 2));
  EXPECT(c.holds({14, 32, 32, 77}));
  OK(form_for<T>(cublasSgemm_64, cublasDgemm_64)(blas, CUBLAS_OP_T, CUBLAS_OP_N, 3, 1, 2, &one, a,
                                                 3, y, 2, &two, z, 3));
  EXPECT(z.holds({-33, -48, -63}));
}

SCENARIO(blas_multiplies_matrices, runs_clean()) {
  multiply_dense<float>();
  multiply_dense<double>();
}

SCENARIO(blas_copies_to_and_from_the_host, runs_clean()) {
  const Array<double> x(4, 0);
  double host[] = {1, 2, 3, 4};
  OK(cublasSetVector(2, sizeof(double), host, 1, x, 3));
  EXPECT(x.holds({1, 0, 0, 2}));
  OK(cublasSetMatrix(1, 2, sizeof(double), host + 1, 2, x.get() + 1, 1));
  OK(cublasGetMatrix(2, 1, sizeof(double), x, 2, host + 2, 2));
  OK(cublasGetVector(2, sizeof(double), x.get() + 2, 1, host, 1));
  EXPECT(host[0] == 4 && host[1] == 2 && host[2] == 1 && host[3] == 2);
}

SCENARIO(blas_refuses_bad_arguments, runs_clean()) {
  constexpr auto invalid = CUBLAS_STATUS_INVALID_VALUE;
  constexpr auto success = CUBLAS_STATUS_SUCCESS;
  const Blas blas;
  const Array<double> x(9, 1), y(9, 1), nan{NAN};
  const double one = 1, zero = 0;
  double result = 7;
  int version = 0;
  STATUS(CUBLAS_STATUS_NOT_INITIALIZED, cublasDaxpy(nullptr, 3, &one, x, 1, y, 1));
  STATUS(CUBLAS_STATUS_NOT_INITIALIZED, cublasDestroy(nullptr));
  STATUS(success, cublasGetVersion(nullptr, &version));
  STATUS(invalid, cublasGetVersion(blas, nullptr));
  STATUS(success, cublasDaxpy(blas, -1, &one, x, 1, y, 1));

  STATUS(success, cublasDscal(blas, 3, &zero, x, -1));
  STATUS(success, cublasDscal(blas, 1, &zero, nan, 1));
  STATUS(success, cublasDnrm2(blas, 3, x, 0, &result));

  STATUS(invalid, cublasSetPointerMode(blas, static_cast<cublasPointerMode_t>(5)));
  STATUS(success, cublasDgemv(blas, CUBLAS_OP_N, -1, 3, &one, x, 3, x, 1, &zero, y, 1));
  STATUS(invalid, cublasDgemv(blas, CUBLAS_OP_T, 3, 2, &one, x, 2, x, 1, &zero, y, 1));

  STATUS(success, cublasDgemv(blas, CUBLAS_OP_N, 3, 0, &one, x, 3, x, 1, &zero, y, 1));
  STATUS(invalid,
         cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 3, 3, 3, &one, x, 3, x, 3, &zero, y, 2));
  STATUS(invalid,
         cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 3, 3, -1, &one, x, 3, x, 3, &zero, y, 3));
  STATUS(invalid, cublasSetVector(2, 8, &one, 0, y, 1));
  EXPECT(!statuses_differ);
  EXPECT(result == 0 && version == CUBLAS_VERSION && std::isnan(nan.at(0)));
  EXPECT(x.holds(std::vector(9, 1.0)) && y.holds(std::vector(9, 1.0)));
}
