#pragma once

#include <warpcheck/spmv.hpp>

namespace warpcheck {

/// Y = alpha A X + beta Y. Column j of X begins at x + j * ldx, and that of Y at y + j * ldy.
template <class T, class Index, class Stored = T>
struct SpmmArguments : ProductArguments<T, Index, Stored> {
  Index columns;
  Index ldx;
  Index ldy;

  void declare(Operands& operands) {
    ProductArguments<T, Index, Stored>::declare(operands);
    operands.size("columns", columns);
    operands.stride("ldx", ldx).tight_if("packed_columns");
    operands.stride("ldy", ldy).tight_if("packed_columns");
    operands.input("x", this->x, "columns * block_cols * n_eqn").strided_by("ldx");
    operands.output("y", this->y, "columns * block_rows * n_var")
        .strided_by("ldy")
        .scaled_by("beta");
  }
};

/// Unless said: at least one column; ldx and ldy may exceed the lengths, and the padding is kept.
template <class T, class Index, class Stored = T>
class SpmmDeclaration : public ProductDeclaration<SpmmDeclaration<T, Index, Stored>,
                                                  SpmmArguments<T, Index, Stored>> {
 public:
  explicit SpmmDeclaration(detail::Text name)
      : SpmmDeclaration::ProductDeclaration(name, "spmm", detail::types_of<T, Index, Stored>()) {}

  /// The range of `a.columns`.
  [[nodiscard]] SpmmDeclaration& columns(std::int64_t lo, std::int64_t hi) {
    return this->limit("columns", lo, hi);
  }

  /// ldx and ldy are the lengths of a column.
  [[nodiscard]] SpmmDeclaration& packed_columns() { return this->with("packed_columns"); }
};

template <class T, class Index = int, class Stored = T>
SpmmDeclaration<T, Index, Stored> spmm(detail::Text name) {
  return SpmmDeclaration<T, Index, Stored>(name);
}

}  // namespace warpcheck
