#pragma once

#include <warpcheck/preconditioner_subject.hpp>

namespace warpcheck {

/// x = relaxation D^-1 rhs, for the block diagonal D of A.
template <class T, class Index>
struct JacobiArguments : PreconditionerArguments<T, Index> {
  /// Null unless the contract says `writes_inverses`, and then rhs and x are.
  T* inverses;

  static JacobiArguments from(const detail::Call& call) {
    if (call.integer("writes_inverses") == 0) {
      return {PreconditionerArguments<T, Index>::from(call), nullptr};
    }
    JacobiArguments a{};
    a.get_matrix(call);
    call.get("inverses", a.inverses);
    a.relaxation = 1;
    return a;
  }
};

template <class T, class Index>
class JacobiDeclaration
    : public PreconditionerDeclaration<JacobiDeclaration<T, Index>, JacobiArguments<T, Index>> {
 public:
  explicit JacobiDeclaration(detail::Text name)
      : JacobiDeclaration::PreconditionerDeclaration(name, "jacobi", detail::scalar_of<T>(),
                                                     detail::scalar_of<Index>()) {}

  /// The result is D^-1 itself: `block_rows` blocks in `a.inverses`, with their entries in the
  /// order of A's. There are no vectors, and no relaxation.
  [[nodiscard]] JacobiDeclaration& writes_inverses() { return this->with("writes_inverses"); }
};

template <class T, class Index = int>
JacobiDeclaration<T, Index> jacobi(detail::Text name) {
  return JacobiDeclaration<T, Index>(name);
}

}  // namespace warpcheck
