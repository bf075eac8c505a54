// cuBLAS: its handle, vector routines, and dense products.
#include <cublas_v2.h>

#include <array>

#include "model.hpp"

namespace warpcheck::models {

template <>
cublasStatus_t status_of(Refusal refusal) {
  if (refusal == Refusal::not_initialized) return CUBLAS_STATUS_NOT_INITIALIZED;
  return refusal == Refusal::failed ? CUBLAS_STATUS_EXECUTION_FAILED : CUBLAS_STATUS_INVALID_VALUE;
}

namespace {

struct Blas : Context {
  Blas() : Context{"cuBLAS"} {}

  cublasMath_t math = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomics = CUBLAS_ATOMICS_NOT_ALLOWED;
};

Blas& blas(cublasHandle_t handle) {
  return object<Blas>(handle, "handle", Refusal::not_initialized);
}

void destroy(cublasHandle_t handle) {
  blas(handle);
  remove_object(handle);
  cudaDeviceSynchronize();
}

template <auto member>
constexpr auto getter = [](cublasHandle_t handle, auto* value) {
  at(value) = static_cast<std::remove_pointer_t<decltype(value)>>(blas(handle).*member);
};

template <auto member>
constexpr auto setter = [](cublasHandle_t handle, auto value) { blas(handle).*member = value; };

void set_pointer_mode(cublasHandle_t handle, cublasPointerMode_t mode) {
  require(mode == CUBLAS_POINTER_MODE_HOST || mode == CUBLAS_POINTER_MODE_DEVICE);
  blas(handle).scalars_on_device = mode == CUBLAS_POINTER_MODE_DEVICE;
}

void set_workspace(cublasHandle_t handle, void* workspace, std::size_t bytes) {
  blas(handle);
  require(reinterpret_cast<std::uintptr_t>(workspace) % 256 == 0);
  if (workspace != nullptr) use("workspace", workspace, bytes);
}

void get_version(cublasHandle_t /*handle*/, int* version) { at(version) = CUBLAS_VERSION; }

void get_property(libraryPropertyType type, int* value) {
  require(type <= PATCH_LEVEL);
  at(value) = std::array{CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH}[type];
}

const char* name_of(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return "CUBLAS_STATUS_SUCCESS";
  if (status == CUBLAS_STATUS_NOT_INITIALIZED) return "CUBLAS_STATUS_NOT_INITIALIZED";
  if (status == CUBLAS_STATUS_INVALID_VALUE) return "CUBLAS_STATUS_INVALID_VALUE";
  if (status == CUBLAS_STATUS_EXECUTION_FAILED) return "CUBLAS_STATUS_EXECUTION_FAILED";
  return "a status that the model of cuBLAS never returns";
}

/// With a negative increment, a vector starts at its end.
Dense vector(const char* argument, Values values, int64_t n, int64_t increment) {
  n = std::max<int64_t>(n, 0);
  return use(argument, {values, n, 1, increment, 0, increment < 0 ? (1 - n) * increment : 0});
}

/// `rows` and `cols` are those after the operation.
Dense matrix(Values values, cublasOperation_t operation, int64_t rows, int64_t cols, int64_t ld) {
  require(operation == CUBLAS_OP_N || operation == CUBLAS_OP_T || operation == CUBLAS_OP_C);
  require(rows >= 0 && cols >= 0 &&
          ld >= std::max<int64_t>(1, operation == CUBLAS_OP_N ? rows : cols));
  return operation == CUBLAS_OP_N ? Dense{values, rows, cols, 1, ld}
                                  : Dense{values, rows, cols, ld, 1};
}

void scal(cublasHandle_t handle, int64_t n, Values alpha, Values x, int64_t incx) {
  const Blas& b = blas(handle);
  if (n <= 0 || incx <= 0) return;
  b.launch(update, n, Update::scale, b.scalar("alpha", alpha), Dense{}, vector("x", x, n, incx));
}

void axpy(cublasHandle_t handle, int64_t n, Values alpha, Values x, int64_t incx, Values y,
          int64_t incy) {
  const Blas& b = blas(handle);
  if (n <= 0) return;
  b.launch(update, n, Update::add, b.scalar("alpha", alpha), vector("x", x, n, incx),
           vector("y", y, n, incy));
}

template <Update what>
void move(cublasHandle_t handle, int64_t n, Values x, int64_t incx, Values y, int64_t incy) {
  const Blas& b = blas(handle);
  if (n > 0) b.launch(update, n, what, Scalar{}, vector("x", x, n, incx), vector("y", y, n, incy));
}

/// For a result on the host, the call waits.
template <class T>
void reduce_to(const Blas& b, Reduction what, const Dense& x, const Dense& y, T* result) {
  T* on_device = result;
  if (!b.scalars_on_device) {
    require_success(cudaMallocAsync(&on_device, sizeof(T), b.stream));
  } else if (!host().check_memory("result", result, sizeof(T), true,
                                  "the handle's pointer mode, DEVICE,")) {
    return;
  }
  b.launch(reduce, warp, what, x, y, Values(on_device, sizeof(T) == 8),
           Indices(on_device, sizeof(T) == 8));
  if (b.scalars_on_device) return;
  const T value = b.download(on_device);
  require_success(cudaFreeAsync(on_device, b.stream));
  b.give("result", result, &value, sizeof value);
}

constexpr auto dot = [](cublasHandle_t handle, int64_t n, Values x, int64_t incx, Values y,
                        int64_t incy, auto* result) {
  reduce_to(blas(handle), Reduction::dot, vector("x", x, n, incx), vector("y", y, n, incy), result);
};

template <Reduction what>
constexpr auto measure =
    [](cublasHandle_t handle, int64_t n, Values x, int64_t incx, auto* result) {
      reduce_to(blas(handle), what, vector("x", x, incx > 0 ? n : 0, incx), {}, result);
    };

void gemv(cublasHandle_t handle, cublasOperation_t operation, int64_t m, int64_t n, Values alpha,
          Values a, int64_t lda, Values x, int64_t incx, Values beta, Values y, int64_t incy) {
  const Blas& b = blas(handle);
  if (m <= 0 || n <= 0) return;
  if (operation != CUBLAS_OP_N) std::swap(m, n);
  const Dense operand = matrix(a, operation, m, n, lda);
  b.launch(multiply_dense, m, b.scalar("alpha", alpha), use("A", operand), vector("x", x, n, incx),
           b.scalar("beta", beta), vector("y", y, m, incy));
}

void gemm(cublasHandle_t handle, cublasOperation_t of_a, cublasOperation_t of_b, int64_t m,
          int64_t n, int64_t k, Values alpha, Values a, int64_t lda, Values b, int64_t ldb,
          Values beta, Values c, int64_t ldc) {
  const Blas& context = blas(handle);
  const Dense left = matrix(a, of_a, m, k, lda);
  const Dense right = matrix(b, of_b, k, n, ldb);
  const Dense result = matrix(c, CUBLAS_OP_N, m, n, ldc);
  if (m == 0 || n == 0) return;
  context.launch(multiply_dense, m * n, context.scalar("alpha", alpha), use("A", left),
                 use("B", right), context.scalar("beta", beta), use("C", result));
}

template <cudaMemcpyKind direction>
constexpr auto copy_matrix = [](int rows, int cols, int bytes, const void* from, int from_ld,
                                void* to, int to_ld) {
  require(rows >= 0 && cols >= 0 && bytes > 0 && from_ld > 0 && to_ld > 0);
  const std::size_t element = bytes;
  require_success(
      cudaMemcpy2D(to, to_ld * element, from, from_ld * element, rows * element, cols, direction));
};

template <cudaMemcpyKind direction>
constexpr auto copy_vector = [](int n, int bytes, const void* from, int incx, void* to, int incy) {
  copy_matrix<direction>(1, n, bytes, from, incx, to, incy);
};

}  // namespace

/// With sizes of 32 and of 64 bits.
#define WARPCHECK_BLAS(prefix, routine, ...)          \
  WARPCHECK_MODEL(prefix##routine##_v2, __VA_ARGS__), \
      WARPCHECK_MODEL(prefix##routine##_v2_64, __VA_ARGS__)
#define WARPCHECK_BOTH(routine, ...) \
  WARPCHECK_BLAS(cublasS, routine, __VA_ARGS__), WARPCHECK_BLAS(cublasD, routine, __VA_ARGS__)

Models cublas_models() {
  return {
      WARPCHECK_MODEL(cublasCreate_v2, creator<Blas>),
      WARPCHECK_MODEL(cublasDestroy_v2, destroy),
      WARPCHECK_MODEL(cublasGetVersion_v2, get_version),
      WARPCHECK_MODEL(cublasGetProperty, get_property),
      WARPCHECK_MODEL(cublasGetStatusName, name_of),
      WARPCHECK_MODEL(cublasGetStatusString, name_of),
      WARPCHECK_MODEL(cublasSetStream_v2, setter<&Blas::stream>),
      WARPCHECK_MODEL(cublasGetStream_v2, getter<&Blas::stream>),
      WARPCHECK_MODEL(cublasSetPointerMode_v2, set_pointer_mode),
      WARPCHECK_MODEL(cublasGetPointerMode_v2, getter<&Blas::scalars_on_device>),
      WARPCHECK_MODEL(cublasSetMathMode, setter<&Blas::math>),
      WARPCHECK_MODEL(cublasGetMathMode, getter<&Blas::math>),
      WARPCHECK_MODEL(cublasSetAtomicsMode, setter<&Blas::atomics>),
      WARPCHECK_MODEL(cublasGetAtomicsMode, getter<&Blas::atomics>),
      WARPCHECK_MODEL(cublasSetWorkspace_v2, set_workspace),
      WARPCHECK_MODEL(cublasSetVector, copy_vector<cudaMemcpyHostToDevice>),
      WARPCHECK_MODEL(cublasGetVector, copy_vector<cudaMemcpyDeviceToHost>),
      WARPCHECK_MODEL(cublasSetMatrix, copy_matrix<cudaMemcpyHostToDevice>),
      WARPCHECK_MODEL(cublasGetMatrix, copy_matrix<cudaMemcpyDeviceToHost>),
      WARPCHECK_BOTH(scal, scal),
      WARPCHECK_BOTH(axpy, axpy),
      WARPCHECK_BOTH(copy, move<Update::copy>),
      WARPCHECK_BOTH(swap, move<Update::swap>),
      WARPCHECK_BOTH(dot, dot),
      WARPCHECK_BOTH(nrm2, measure<Reduction::norm>),
      WARPCHECK_BOTH(asum, measure<Reduction::absolute_sum>),
      WARPCHECK_BLAS(cublasIs, amax, measure<Reduction::largest>),
      WARPCHECK_BLAS(cublasId, amax, measure<Reduction::largest>),
      WARPCHECK_BOTH(gemv, gemv),
      WARPCHECK_BOTH(gemm, gemm),
  };
}

}  // namespace warpcheck::models
