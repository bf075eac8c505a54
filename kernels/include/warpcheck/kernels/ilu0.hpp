#pragma once

#include <warpcheck/kernels/preconditioner.hpp>

namespace warpcheck::kernels {

/// Block ILU0: M = L U. An update is one launch, and apply is two.
template <class T>
class Ilu0 : public Preconditioner<T>, public FromArrays<Ilu0<T>, T> {
 public:
  explicit Ilu0(const BlockPattern& pattern, cudaStream_t stream = nullptr);

  explicit Ilu0(const BlockMatrixView<T>& a, cudaStream_t stream = nullptr)
      : Ilu0(a.pattern(), stream) {
    this->update(a.values(), stream);
  }
};

}  // namespace warpcheck::kernels
