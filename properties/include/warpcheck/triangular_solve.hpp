#pragma once

#include <warpcheck/preconditioner_subject.hpp>

namespace warpcheck {

/// x = relaxation (D + L)^-1 rhs, for A = L + D + U in blocks. U may be stored, and is ignored.
template <class T, class Index, class Stored = T>
struct TriangularSolveArguments : PreconditionerArguments<T, Index, Stored> {
  /// U takes the place of L.
  bool upper_triangle;
  /// The identity takes the place of D, which is stored all the same.
  bool unit_diagonal;

  void declare(Operands& operands) {
    PreconditionerArguments<T, Index, Stored>::declare(operands);
    operands.flag("upper_triangle", upper_triangle)
        .set_by("upper")
        .freed_by("either_triangle")
        .per_apply();
    operands.flag("unit_diagonal", unit_diagonal);
  }
};

template <class T, class Index, class Stored = T>
class TriangularSolveDeclaration
    : public PreconditionerDeclaration<TriangularSolveDeclaration<T, Index, Stored>,
                                       TriangularSolveArguments<T, Index, Stored>> {
 public:
  explicit TriangularSolveDeclaration(detail::Text name)
      : TriangularSolveDeclaration::PreconditionerDeclaration(
            name, "triangular_solve", detail::types_of<T, Index, Stored>()) {}

  [[nodiscard]] TriangularSolveDeclaration& upper() { return this->with("upper"); }

  /// `a.upper_triangle` says which, and may change at each apply of an object.
  [[nodiscard]] TriangularSolveDeclaration& either_triangle() {
    return this->with("either_triangle");
  }

  [[nodiscard]] TriangularSolveDeclaration& unit_diagonal() { return this->with("unit_diagonal"); }
};

template <class T, class Index = int, class Stored = T>
TriangularSolveDeclaration<T, Index, Stored> triangular_solve(detail::Text name) {
  return TriangularSolveDeclaration<T, Index, Stored>(name);
}

}  // namespace warpcheck
