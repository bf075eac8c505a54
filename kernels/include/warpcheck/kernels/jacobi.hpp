#pragma once

#include <warpcheck/kernels/preconditioner.hpp>

namespace warpcheck::kernels {

/// Block Jacobi: M is the block diagonal of A, and only there must no column be repeated. An update
/// is one launch, and so is apply.
template <class T>
class Jacobi : public Preconditioner<T>, public FromArrays<Jacobi<T>, T> {
 public:
  explicit Jacobi(const BlockPattern& pattern, cudaStream_t stream = nullptr);

  explicit Jacobi(const BlockMatrixView<T>& a, cudaStream_t stream = nullptr)
      : Jacobi(a.pattern(), stream) {
    this->update(a.values(), stream);
  }

  /// The inverses of the diagonal blocks, one after another, in the layout of the matrix. Each
  /// update writes them at the same address. Like apply, it refuses until an update has succeeded.
  DeviceSpan<const T> inverses() const;
};

}  // namespace warpcheck::kernels
