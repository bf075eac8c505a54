#include "cusparse/calls.hpp"
#include "tridiagonal/arguments.hpp"

namespace warpcheck::kernels::cusparse {

template <class T>
struct Tridiagonal<T>::State {
  /// The routines and their bufferSizeExt differ in the last argument alone.
  template <class Strided, class Pivoted, class Last>
  void call(Strided strided, Pivoted pivoted, T* x, Last last, cudaStream_t stream) const {
    const auto [n, batch, stride] = a.shape;
    if (pivoting == Pivoting::none) {
      check(strided(handle.on(stream), n, a.lower.data(), a.diag.data(), a.upper.data(), x, batch,
                    stride, last),
            "gtsv2StridedBatch");
    } else {
      check(pivoted(handle.on(stream), n * batch, 1, a.lower.data(), a.diag.data(), a.upper.data(),
                    x, n * batch, last),
            "gtsv2");
    }
  }

  Handle handle;
  TridiagonalBatch<T> a;
  Pivoting pivoting;
  DeviceBuffer workspace;
};

template <class T>
Tridiagonal<T>::Tridiagonal(const Handle& handle, const TridiagonalBatch<T>& a, Pivoting pivoting)
    : state_(new State{handle, a, pivoting}) {
  const auto [n, batch, stride] = a.shape;
  const std::size_t extent = a.shape.extent();
  require(n >= 3, sentence("n = ", n, ", only systems of 3 equations or more"));
  require(batch > 0, "a batch of 0");
  require(extent <= INT_MAX && stride <= INT_MAX, "tridiagonal arrays of 2^31 elements");
  require(pivoting == Pivoting::none || stride == n || batch == 1, "a stride beyond n in gtsv2");
  check_matrices(a);

  std::size_t bytes = 0;
  state_->call(routine_for<T>(cusparseSgtsv2StridedBatch_bufferSizeExt,
                              cusparseDgtsv2StridedBatch_bufferSizeExt),
               routine_for<T>(cusparseSgtsv2_bufferSizeExt, cusparseDgtsv2_bufferSizeExt), nullptr,
               &bytes, nullptr);
  state_->workspace = DeviceBuffer(bytes);
}

template <class T>
void Tridiagonal<T>::solve(DeviceSpan<const T> rhs, DeviceSpan<T> x, cudaStream_t stream) {
  const TridiagonalShape& shape = state_->a.shape;
  const std::size_t extent = shape.extent();
  check_vectors(state_->a, rhs, x);
  if (x.data() != rhs.data()) {
    // With padding, which must stay as it is, each system is copied by itself.
    const std::size_t length = shape.stride == shape.n ? extent : shape.n;
    for (std::size_t first = 0; first < extent; first += length + shape.stride - shape.n) {
      copy(rhs.subspan(first, length), x.subspan(first, length), stream);
    }
  }
  state_->call(routine_for<T>(cusparseSgtsv2StridedBatch, cusparseDgtsv2StridedBatch),
               routine_for<T>(cusparseSgtsv2, cusparseDgtsv2), x.data(), state_->workspace.data(),
               stream);
}

template class Tridiagonal<float>;
template class Tridiagonal<double>;

}  // namespace warpcheck::kernels::cusparse
