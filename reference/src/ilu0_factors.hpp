#pragma once

#include <optional>

#include <warpcheck/reference/ilu0.hpp>

#include "blocks.hpp"
#include "ilu0_pattern.hpp"

namespace warpcheck::reference {

/// A block ILU0 and one solve with it, with every intermediate result that the error analysis
/// needs.
struct Ilu0Factors {
  /// The problem's matrix must store every diagonal block.
  explicit Ilu0Factors(const Ilu0Problem& problem);

  /// Fills the members below, unless it meets a zero pivot.
  std::optional<Breakdown> eliminate(Precision precision);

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
  bool determinants_fit = true;

  Blocks y;  ///< L^-1 rhs.
  Blocks w;  ///< X(i) y(i).
  Blocks x;  ///< U^-1 y.

 private:
  void substitute();
};

}  // namespace warpcheck::reference
