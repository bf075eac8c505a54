#pragma once

#include <warpcheck/preconditioner_subject.hpp>

namespace warpcheck {

/// x = relaxation M^-1 rhs, for M = (D + L) D^-1 (D + U). L and U are the strict block triangles of
/// A, and D(i) = A(i,i) - sum of A(i,j) D(j)^-1 A(j,i) over those j < i for which both are stored.
template <class T, class Index, class Stored = T>
using DiluArguments = PreconditionerArguments<T, Index, Stored>;

template <class T, class Index, class Stored = T>
using DiluDeclaration = PlainPreconditionerDeclaration<T, Index, Stored>;

template <class T, class Index = int, class Stored = T>
DiluDeclaration<T, Index, Stored> dilu(detail::Text name) {
  return {name, "dilu"};
}

}  // namespace warpcheck
