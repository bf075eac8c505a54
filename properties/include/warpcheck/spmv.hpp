#pragma once

#include <warpcheck/block_subject.hpp>

namespace warpcheck {

/// What SpMV and SpMM share: blocks of n_var rows by n_eqn columns, and the factors.
template <class T, class Index, class Stored>
struct ProductArguments : BlockCsr<Stored, Index> {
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
    operands.stream(stream);
  }
};

/// Unless said, alpha is 1 and beta is 0, and y is overwritten.
template <class Self, class Arguments>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): it has only protected constructors.
class ProductDeclaration : public RectangularDeclaration<Self, Arguments> {
 public:
  /// alpha and beta take any value. With beta = 0 the old y must not matter, even if it is NaN.
  [[nodiscard]] Self& alpha_beta() { return this->with("alpha_beta"); }

  /// Always y += A x: alpha and beta are 1.
  [[nodiscard]] Self& accumulates() { return this->with("accumulates"); }

 protected:
  using RectangularDeclaration<Self, Arguments>::RectangularDeclaration;
};

/// y = alpha A x + beta y.
template <class T, class Index, class Stored = T>
struct SpmvArguments : ProductArguments<T, Index, Stored> {
  /// Between the elements of x and of y; 1 unless the contract says otherwise.
  Index incx;
  Index incy;
  bool conjugated;

  void declare(Operands& operands, bool transposed = false) {
    const char* const along_rows = "block_rows * n_var";
    const char* const along_columns = "block_cols * n_eqn";
    ProductArguments<T, Index, Stored>::declare(operands);
    operands.stride("incx", incx).freed_by("any_increments");
    operands.stride("incy", incy).freed_by("any_increments");
    operands.flag("conjugated", conjugated);
    operands.input("x", this->x, transposed ? along_rows : along_columns).spaced_by("incx");
    operands.output("y", this->y, transposed ? along_columns : along_rows)
        .spaced_by("incy")
        .scaled_by("beta");
  }
};

template <class T, class Index, class Stored = T>
class SpmvDeclaration : public ProductDeclaration<SpmvDeclaration<T, Index, Stored>,
                                                  SpmvArguments<T, Index, Stored>> {
 public:
  explicit SpmvDeclaration(detail::Text name)
      : SpmvDeclaration::ProductDeclaration(name, "spmv", detail::types_of<T, Index, Stored>()) {}

  /// A^T takes the place of A, so x has block_rows * n_var entries and y block_cols * n_eqn.
  [[nodiscard]] SpmvDeclaration& transposed() {
    this->computes("transposed_spmv");
    return *this;
  }

  /// The entries of A are conjugated. With `transposed`, that makes A^H.
  [[nodiscard]] SpmvDeclaration& conjugated() { return this->with("conjugated"); }

  /// `a.incx` and `a.incy` may exceed 1. What lies between the elements must be left as it is.
  [[nodiscard]] SpmvDeclaration& any_increments() { return this->with("any_increments"); }
};

/// `Stored` is the type of the matrix's values.
template <class T, class Index = int, class Stored = T>
SpmvDeclaration<T, Index, Stored> spmv(detail::Text name) {
  return SpmvDeclaration<T, Index, Stored>(name);
}

}  // namespace warpcheck
