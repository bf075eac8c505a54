#pragma once

#include <warpcheck/preconditioner_subject.hpp>

namespace warpcheck {

/// x = relaxation (D + U)^-1 D (D + L)^-1 rhs, for A = L + D + U in blocks.
template <class T, class Index, class Stored = T>
using LuSgsArguments = PreconditionerArguments<T, Index, Stored>;

template <class T, class Index, class Stored = T>
using LuSgsDeclaration = PlainPreconditionerDeclaration<T, Index, Stored>;

template <class T, class Index = int, class Stored = T>
LuSgsDeclaration<T, Index, Stored> lu_sgs(detail::Text name) {
  return {name, "lu_sgs"};
}

}  // namespace warpcheck
