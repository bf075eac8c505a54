#pragma once

#include <warpcheck/preconditioner_subject.hpp>

namespace warpcheck {

/// x = relaxation U^-1 L^-1 rhs, for the block ILU0 of A.
template <class T, class Index>
using Ilu0Arguments = PreconditionerArguments<T, Index>;

template <class T, class Index>
class Ilu0Declaration
    : public PreconditionerDeclaration<Ilu0Declaration<T, Index>, Ilu0Arguments<T, Index>> {
 public:
  explicit Ilu0Declaration(detail::Text name)
      : Ilu0Declaration::PreconditionerDeclaration(name, "ilu0", detail::scalar_of<T>(),
                                                   detail::scalar_of<Index>()) {}
};

template <class T, class Index = int>
Ilu0Declaration<T, Index> ilu0(detail::Text name) {
  return Ilu0Declaration<T, Index>(name);
}

}  // namespace warpcheck
