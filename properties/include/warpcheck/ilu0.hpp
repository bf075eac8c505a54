#pragma once

#include <warpcheck/block_subject.hpp>

namespace warpcheck {

/// x = relaxation U^-1 L^-1 rhs, for the block ILU0 of A.
template <class T, class Index>
struct Ilu0Arguments : BlockArguments<T, Index> {
  const T* rhs;
  T* x;
  T relaxation;  ///< 1 unless the contract says otherwise. It changes only with a set-up.

  static Ilu0Arguments from(const detail::Call& call) {
    Ilu0Arguments a{};
    a.get_matrix(call);
    call.get("rhs", a.rhs);
    call.get("x", a.x);
    call.get("relaxation", a.relaxation);
    return a;
  }
};

/// Unless said: at least one block row; every diagonal block is stored; columns ascend; the pattern
/// need not be symmetric; no pivoting is needed, inside blocks either; the inputs are kept.
template <class T, class Index>
class Ilu0Declaration
    : public BlockDeclaration<Ilu0Declaration<T, Index>, Ilu0Arguments<T, Index>> {
 public:
  explicit Ilu0Declaration(detail::Text name)
      : Ilu0Declaration::BlockDeclaration(name, "ilu0", detail::scalar_of<T>(),
                                          detail::scalar_of<Index>()) {}

  /// Changes nothing, since the blocks of ILU0 are always square.
  [[nodiscard]] Ilu0Declaration& square_blocks() { return *this; }

  /// Block (j, i) is stored whenever (i, j) is.
  [[nodiscard]] Ilu0Declaration& symmetric_pattern() { return this->with("symmetric_pattern"); }

  /// `a.relaxation` takes any value.
  [[nodiscard]] Ilu0Declaration& relaxation() { return this->with("relaxation"); }

  /// The subject throws, with the number of the block row in its message, when a diagonal block is
  /// not stored.
  [[nodiscard]] Ilu0Declaration& refuses_missing_diagonal() {
    return this->with("refuses_missing_diagonal");
  }

  /// Likewise when a pivot is zero.
  [[nodiscard]] Ilu0Declaration& refuses_zero_pivot() { return this->with("refuses_zero_pivot"); }

  /// The subject exchanges rows inside a diagonal block, and so need refuse only a singular one.
  [[nodiscard]] Ilu0Declaration& pivots_in_blocks() { return this->with("pivots_in_blocks"); }

  /// Always x == rhs.
  [[nodiscard]] Ilu0Declaration& in_place() { return this->with("in_place"); }

  /// x is rhs, or is apart from it.
  [[nodiscard]] Ilu0Declaration& in_place_or_not() { return this->with("in_place_or_not"); }
};

template <class T, class Index = int>
Ilu0Declaration<T, Index> ilu0(detail::Text name) {
  return Ilu0Declaration<T, Index>(name);
}

}  // namespace warpcheck
