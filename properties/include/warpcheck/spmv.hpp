#pragma once

#include <warpcheck/block_subject.hpp>

namespace warpcheck {

/// y = alpha A x + beta y, with blocks of n_var rows by n_eqn columns.
template <class T, class Index>
struct SpmvArguments : BlockArguments<T, Index> {
  Index block_cols;
  Index n_eqn;
  const T* x;
  T* y;
  T alpha;
  T beta;

  static SpmvArguments from(const detail::Call& call) {
    SpmvArguments a{};
    a.get_matrix(call);
    call.get("block_cols", a.block_cols);
    call.get("n_eqn", a.n_eqn);
    call.get("x", a.x);
    call.get("y", a.y);
    call.get("alpha", a.alpha);
    call.get("beta", a.beta);
    return a;
  }
};

/// Unless said: y = A x, y overwritten; at least one block row, and at least as many block columns;
/// columns ascend; rows, even all of them, may be empty.
template <class T, class Index>
class SpmvDeclaration
    : public BlockDeclaration<SpmvDeclaration<T, Index>, SpmvArguments<T, Index>> {
 public:
  explicit SpmvDeclaration(detail::Text name)
      : SpmvDeclaration::BlockDeclaration(name, "spmv", detail::scalar_of<T>(),
                                          detail::scalar_of<Index>()) {}

  /// n_var == n_eqn.
  [[nodiscard]] SpmvDeclaration& square_blocks() { return this->with("square_blocks"); }

  /// block_cols == block_rows: no halo.
  [[nodiscard]] SpmvDeclaration& square_matrices() { return this->with("square_matrices"); }

  /// There may be fewer block columns than block rows.
  [[nodiscard]] SpmvDeclaration& tall_matrices() { return this->with("tall_matrices"); }

  /// alpha and beta take any value. With beta = 0 the old y must not matter, even if it is NaN.
  [[nodiscard]] SpmvDeclaration& alpha_beta() { return this->with("alpha_beta"); }

  /// Always y += A x: alpha and beta are 1.
  [[nodiscard]] SpmvDeclaration& accumulates() { return this->with("accumulates"); }
};

template <class T, class Index = int>
SpmvDeclaration<T, Index> spmv(detail::Text name) {
  return SpmvDeclaration<T, Index>(name);
}

}  // namespace warpcheck
