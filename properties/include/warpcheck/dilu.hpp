#pragma once

#include <warpcheck/preconditioner_subject.hpp>

namespace warpcheck {

/// x = relaxation M^-1 rhs, for M = (D + L) D^-1 (D + U). L and U are the strict block triangles of
/// A, and D(i) = A(i,i) - sum of A(i,j) D(j)^-1 A(j,i) over those j < i for which both are stored.
template <class T, class Index>
using DiluArguments = PreconditionerArguments<T, Index>;

template <class T, class Index>
class DiluDeclaration
    : public PreconditionerDeclaration<DiluDeclaration<T, Index>, DiluArguments<T, Index>> {
 public:
  explicit DiluDeclaration(detail::Text name)
      : DiluDeclaration::PreconditionerDeclaration(name, "dilu", detail::scalar_of<T>(),
                                                   detail::scalar_of<Index>()) {}
};

template <class T, class Index = int>
DiluDeclaration<T, Index> dilu(detail::Text name) {
  return DiluDeclaration<T, Index>(name);
}

}  // namespace warpcheck
