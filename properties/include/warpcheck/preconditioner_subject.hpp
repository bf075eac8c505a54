// The part of a declaration that the preconditioners and the triangular solve share.
#pragma once

#include <warpcheck/block_subject.hpp>

namespace warpcheck {

/// x = relaxation M^-1 rhs, for the preconditioner M of A.
template <class T, class Index, class Stored = T>
struct PreconditionerArguments : BlockCsr<Stored, Index> {
  const T* rhs;
  T* x;
  T relaxation;  ///< 1 unless the contract says otherwise. It changes only with a set-up.
  cudaStream_t stream;

  /// With a flag, the vectors are there only while it is not set.
  void declare(Operands& operands, const char* flag = "") {
    operands.size("block_rows", this->block_rows);
    operands.size("block_cols", this->block_cols).halo_of("block_rows");
    operands.block_size("n_var", this->n_var);
    operands.matrix("", *this, "block_rows", "block_cols", "n_var", "n_var").factorable();
    operands.scalar("relaxation", relaxation)
        .usually(1)
        .freed_by("relaxation")
        .never_complex()
        .unless(flag);
    operands.input("rhs", rhs, "block_rows * n_var").unless(flag);
    operands.output("x", x, "block_rows * n_var").may_overwrite("rhs").unless(flag);
    operands.stream(stream);
  }
};

/// Unless said: at least one block row; every diagonal block is stored; columns ascend; the pattern
/// need not be symmetric; no pivoting is needed, inside blocks either; the inputs are kept.
template <class Self, class Arguments>
class PreconditionerDeclaration : public BlockDeclaration<Self, Arguments> {
 public:
  /// Changes nothing, since the blocks of a preconditioner are always square.
  [[nodiscard]] Self& square_blocks() { return this->self(); }

  /// Block (j, i) is stored whenever (i, j) is.
  [[nodiscard]] Self& symmetric_pattern() { return this->with("symmetric_pattern"); }

  /// The matrix may have columns past its last row, up to `a.block_cols`, which are ignored.
  [[nodiscard]] Self& halo() { return this->with("halo"); }

  /// `a.relaxation` takes any value.
  [[nodiscard]] Self& relaxation() { return this->with("relaxation"); }

  /// The subject throws, with the number of the block row in its message, when a diagonal block is
  /// not stored.
  [[nodiscard]] Self& refuses_missing_diagonal() { return this->with("refuses_missing_diagonal"); }

  /// Likewise when a pivot is zero.
  [[nodiscard]] Self& refuses_zero_pivot() { return this->with("refuses_zero_pivot"); }

  /// The row that a refusal names counts from `a.index_base`. Otherwise it may count from 0 too.
  [[nodiscard]] Self& names_rows_from_index_base() {
    return this->with("names_rows_from_index_base");
  }

  /// The subject exchanges rows inside a diagonal block, and so need refuse only a singular one.
  [[nodiscard]] Self& pivots_in_blocks() { return this->with("pivots_in_blocks"); }

  /// Always x == rhs.
  [[nodiscard]] Self& in_place() { return this->with("in_place"); }

  /// x is rhs, or is apart from it.
  [[nodiscard]] Self& in_place_or_not() { return this->with("in_place_or_not"); }

 private:
  PreconditionerDeclaration(detail::Text name, const char* operation, detail::Types types)
      : BlockDeclaration<Self, Arguments>(name, operation, types) {}
  friend Self;
};

/// Of an operation that has no calls of its own.
template <class T, class Index, class Stored>
class PlainPreconditionerDeclaration
    : public PreconditionerDeclaration<PlainPreconditionerDeclaration<T, Index, Stored>,
                                       PreconditionerArguments<T, Index, Stored>> {
 public:
  PlainPreconditionerDeclaration(detail::Text name, const char* operation)
      : PlainPreconditionerDeclaration::PreconditionerDeclaration(
            name, operation, detail::types_of<T, Index, Stored>()) {}
};

}  // namespace warpcheck
