#pragma once

#include <warpcheck/preconditioner_subject.hpp>

namespace warpcheck {

/// x = relaxation U^-1 L^-1 rhs, for the block ILU0 of A.
template <class T, class Index, class Stored = T>
using Ilu0Arguments = PreconditionerArguments<T, Index, Stored>;

template <class T, class Index, class Stored = T>
using Ilu0Declaration = PlainPreconditionerDeclaration<T, Index, Stored>;

template <class T, class Index = int, class Stored = T>
Ilu0Declaration<T, Index, Stored> ilu0(detail::Text name) {
  return {name, "ilu0"};
}

}  // namespace warpcheck
