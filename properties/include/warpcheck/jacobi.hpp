#pragma once

#include <warpcheck/preconditioner_subject.hpp>

namespace warpcheck {

/// x = relaxation D^-1 rhs, for the block diagonal D of A.
template <class T, class Index, class Stored = T>
struct JacobiArguments : PreconditionerArguments<T, Index, Stored> {
  /// Null unless the contract says `writes_inverses`, and then rhs and x are.
  T* inverses;
  bool writes_inverses;

  void declare(Operands& operands) {
    operands.flag("writes_inverses", writes_inverses).of_layout();
    PreconditionerArguments<T, Index, Stored>::declare(operands, "writes_inverses");
    operands.output("inverses", inverses, "block_rows * n_var * n_var")
        .in_blocks()
        .only_if("writes_inverses");
  }
};

template <class T, class Index, class Stored = T>
class JacobiDeclaration : public PreconditionerDeclaration<JacobiDeclaration<T, Index, Stored>,
                                                           JacobiArguments<T, Index, Stored>> {
 public:
  explicit JacobiDeclaration(detail::Text name)
      : JacobiDeclaration::PreconditionerDeclaration(name, "jacobi",
                                                     detail::types_of<T, Index, Stored>()) {}

  /// The result is D^-1 itself: `block_rows` blocks in `a.inverses`, with their entries in the
  /// order of A's. There are no vectors, and no relaxation.
  [[nodiscard]] JacobiDeclaration& writes_inverses() { return this->with("writes_inverses"); }
};

template <class T, class Index = int, class Stored = T>
JacobiDeclaration<T, Index, Stored> jacobi(detail::Text name) {
  return JacobiDeclaration<T, Index, Stored>(name);
}

}  // namespace warpcheck
