#pragma once

#include <warpcheck/block_subject.hpp>

namespace warpcheck {

/// y = alpha A x + beta y, with blocks of n_var rows by n_eqn columns.
template <class T, class Index>
struct SpmvArguments : BlockCsr<T, Index> {
  const T* x;
  T* y;
  T alpha;
  T beta;
  cudaStream_t stream;

  void declare(Operands& operands) {
    operands.size("block_rows", this->block_rows);
    operands.size("block_cols", this->block_cols);
    operands.block_size("n_var", this->n_var);
    operands.block_size("n_eqn", this->n_eqn);
    operands.matrix("", *this, "block_rows", "block_cols", "n_var", "n_eqn");
    operands.scalar("alpha", alpha).usually(1).freed_by("alpha_beta");
    operands.scalar("beta", beta).usually(0).freed_by("alpha_beta").one_if("accumulates");
    operands.input("x", x, "block_cols * n_eqn");
    operands.output("y", y, "block_rows * n_var").scaled_by("beta");
    operands.stream(stream);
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
