#pragma once

#include <optional>

#include <warpcheck/reference/preconditioner.hpp>

#include "blocks.hpp"
#include "ilu0_pattern.hpp"

namespace warpcheck::reference {

/// A block ILU0 and one solve with it, with every intermediate result that the error analysis
/// needs.
struct Ilu0Factors {
  /// `matrix` must store every diagonal block.
  Ilu0Factors(const BlockMatrix& matrix, Kept kept);

  /// Fills the members from `reduced` to `determinants_fit`, unless it meets a zero pivot.
  std::optional<Breakdown> eliminate(Precision precision);
  /// Then fills y, w and x from rhs.
  void substitute();

  Ilu0Pattern pattern;
  Index size;  ///< Of a block.
  Blocks a;    ///< A, in the pattern's order.
  Blocks rhs;

  /// R: A after its updates. X(i) below is the inverse of R(i,i).
  Blocks reduced;
  /// What one step multiplies by: -R(i,k) X(k) left of the diagonal, X(i) on it, and -X(i) R(i,j)
  /// right of it.
  Blocks multipliers;
  Blocks growth;       ///< Of each diagonal block; see PivotBlock.
  Blocks sensitivity;  ///< Likewise.
  Magnitudes pivots;
  bool determinants_fit = true;

  Blocks y;  ///< L^-1 rhs.
  Blocks w;  ///< X(i) y(i).
  Blocks x;  ///< U^-1 y.
};

}  // namespace warpcheck::reference
