#pragma once

#include <warpcheck/kernels/preconditioner.hpp>

namespace warpcheck::kernels {

/// Block DILU: M = (D + L) D^-1 (D + U). L and U are the strict block triangles of A, and
/// D(i) = A(i,i) - sum of A(i,j) D(j)^-1 A(j,i) over those j < i for which both are stored.
/// An update is one launch, and apply is two.
template <class T>
class Dilu : public Preconditioner<T>, public FromArrays<Dilu<T>, T> {
 public:
  explicit Dilu(const BlockPattern& pattern, cudaStream_t stream = nullptr);

  explicit Dilu(const BlockMatrixView<T>& a, cudaStream_t stream = nullptr)
      : Dilu(a.pattern(), stream) {
    this->update(a.values(), stream);
  }
};

}  // namespace warpcheck::kernels
