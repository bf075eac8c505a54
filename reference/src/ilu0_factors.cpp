#include "ilu0_factors.hpp"

#include "pivot_block.hpp"

namespace warpcheck::reference {

Ilu0Factors::Ilu0Factors(const BlockMatrix& matrix, Kept kept)
    : pattern(matrix, kept),
      size(matrix.n_var),
      a(pattern.blocks(), size, size),
      rhs(pattern.rows(), size, 1),
      reduced(a),
      multipliers(a),
      growth(pattern.rows(), size, size),
      sensitivity(growth),
      y(rhs),
      w(rhs),
      x(rhs) {
  const InputBlock stacked(matrix.values.data(), matrix.blocks() * size, size);
  for (Index block = 0; block < pattern.blocks(); ++block) {
    a[block] = stacked.middleRows(pattern.source(block) * size, size).cast<Real>();
  }
}

std::optional<Breakdown> Ilu0Factors::eliminate(Precision precision) {
  reduced = a;
  PivotBlock pivot(size, precision);
  for (Index row = 0; row < pattern.rows(); ++row) {
    for (const Index block : pattern.lower(row)) {
      const Index pivot_block = pattern.diagonal(pattern.column(block));
      set_product(multipliers[block], reduced[block], multipliers[pivot_block]);
      multipliers[block] *= -1;
      for (const auto& [target, upper] : pattern.updates(block)) {
        add_product(reduced[target], multipliers[block], reduced[upper]);
      }
    }
    const PivotBlock::Outcome outcome = pivot.invert(reduced[pattern.diagonal(row)]);
    if (outcome != PivotBlock::Outcome::regular) {
      return Breakdown{Breakdown::Cause::zero_pivot, row, outcome == PivotBlock::Outcome::singular};
    }
    multipliers[pattern.diagonal(row)] = pivot.inverse();
    growth[row] = pivot.growth();
    sensitivity[row] = pivot.sensitivity();
    determinants_fit = determinants_fit && pivot.determinant_fits();
    for (const Index block : pattern.upper(row)) {
      set_product(multipliers[block], pivot.inverse(), reduced[block]);
      multipliers[block] *= -1;
    }
  }
  pivots = pivot.pivots();
  return std::nullopt;
}

void Ilu0Factors::substitute() {
  y = rhs;
  for (Index row = 0; row < pattern.rows(); ++row) {
    for (const Index block : pattern.lower(row)) {
      add_product(y[row], multipliers[block], y[pattern.column(block)]);
    }
    set_product(w[row], multipliers[pattern.diagonal(row)], y[row]);
  }
  x = w;
  for (Index row = pattern.rows() - 1; row >= 0; --row) {
    for (const Index block : pattern.upper(row)) {
      add_product(x[row], multipliers[block], x[pattern.column(block)]);
    }
  }
}

}  // namespace warpcheck::reference
