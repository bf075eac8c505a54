#pragma once

#include <cstdint>

#include "blocks.hpp"

namespace warpcheck::reference {

/// Inverts diagonal blocks of one size, and says how far a solver's own inverse may be off.
class PivotBlock {
 public:
  enum class Outcome : std::uint8_t { regular, needs_pivoting, singular };

  PivotBlock(Index size, Precision precision);

  /// The other members describe the last block given here, and only if it was regular.
  Outcome invert(const Block& block);

  const Matrix& inverse() const { return inverse_; }

  /// G = |L||U| for the block's own LU factors, with or without row exchanges, whichever is larger.
  /// Where only a norm can be trusted, every entry of it and of H is the largest.
  const Matrix& growth() const { return growth_; }

  /// H, such that any usual way of applying the inverse X errs by a few roundings of H: it is
  /// |X| G |X|, or for small blocks the like figure of the adjugate formula where that is larger.
  const Matrix& sensitivity() const { return sensitivity_; }

  /// False if the adjugate formula, at sizes where solvers use it, may overflow or underflow.
  bool determinant_fits() const;

  /// Of all blocks so far.
  const Magnitudes& pivots() const { return pivots_; }

 private:
  /// Factors into lu_ and order_. Returns the step that met a zero pivot, or the size if none did.
  Index factor(const Block& block, bool pivoting);
  void raise_growth();
  void include_pivots();
  void form_inverse();
  void allow_for_adjugate(const Block& block);

  Index size_;
  Precision precision_;
  Magnitudes pivots_;
  Matrix lu_;
  std::vector<Index> order_;
  Matrix inverse_, growth_, sensitivity_, magnitude_, product_;
  Real determinant_ = 1;
  Real permanent_ = 1;
};

}  // namespace warpcheck::reference
