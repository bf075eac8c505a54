// cuBLAS itself, as the vector operations.
#include <cublas_v2.h>

#include <stdexcept>

#include <warpcheck/vectors.hpp>

namespace warpcheck::subjects {
namespace {

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusName(status));
}

/// It is made on first use, and never destroyed.
cublasHandle_t handle_on(cudaStream_t stream, cublasPointerMode_t scalars) {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) check(cublasCreate(&handle));
  check(cublasSetStream(handle, stream));
  check(cublasSetPointerMode(handle, scalars));
  return handle;
}

template <class Declaration, class Routine>
Subject with_dot(Declaration declaration, Routine routine) {
  return declaration.needs_gpu().any_increments().any_stream().run([=](const auto& a) {
    check(routine(handle_on(a.stream, CUBLAS_POINTER_MODE_DEVICE), a.n, a.x, a.incx, a.y, a.incy,
                  a.result));
  });
}

template <class Declaration, class Routine>
Subject with_norm(Declaration declaration, Routine routine) {
  return declaration.needs_gpu().any_increments().any_stream().run([=](const auto& a) {
    check(routine(handle_on(a.stream, CUBLAS_POINTER_MODE_DEVICE), a.n, a.x, a.incx, a.result));
  });
}

template <class Declaration, class Scal, class Axpy>
Subject with_axpby(Declaration declaration, Scal scal, Axpy axpy) {
  return declaration.needs_gpu().any_increments().any_stream().run([=](const auto& a) {
    cublasHandle_t handle = handle_on(a.stream, CUBLAS_POINTER_MODE_HOST);
    check(scal(handle, a.n, &a.beta, a.y, a.incy));
    check(axpy(handle, a.n, &a.alpha, a.x, a.incx, a.y, a.incy));
  });
}

const Subject subjects[] = {
    with_dot(dot<float>("cublas_dot_f32"), cublasSdot),
    with_dot(dot<cuDoubleComplex>("cublas_dot_c64"), cublasZdotc),
    with_norm(norm2<double>("cublas_norm2_f64"), cublasDnrm2),
    with_norm(norm2<cuComplex>("cublas_norm2_c32"), cublasScnrm2),
    with_axpby(axpby<double>("cublas_axpby_f64"), cublasDscal, cublasDaxpy),
    with_axpby(axpby<cuComplex>("cublas_axpby_c32"), cublasCscal, cublasCaxpy),
};

}  // namespace
}  // namespace warpcheck::subjects
