#pragma once

#include <warpcheck/kernels/preconditioner.hpp>

namespace warpcheck::kernels {

/// Block LU-SGS: M = (D + L) D^-1 (D + U), for A = L + D + U. An update is one launch, and apply is
/// two.
template <class T>
class LuSgs : public Preconditioner<T>, public FromArrays<LuSgs<T>, T> {
 public:
  explicit LuSgs(const BlockPattern& pattern, cudaStream_t stream = nullptr);

  explicit LuSgs(const BlockMatrixView<T>& a, cudaStream_t stream = nullptr)
      : LuSgs(a.pattern(), stream) {
    this->update(a.values(), stream);
  }
};

}  // namespace warpcheck::kernels
