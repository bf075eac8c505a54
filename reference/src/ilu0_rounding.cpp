// The formulas are derived in docs/error-bounds.md.

#include "ilu0_rounding.hpp"

#include <utility>

namespace warpcheck::reference {
namespace {

/// Roundings in inverting or factoring a block, and in applying the result.
Index inversion_roundings(Index size) { return 4 * size + 4; }

/// Roundings in a step that sums over `blocks` blocks of a row, in any order.
double step_error(Index blocks, Index size, Precision precision) {
  return roundings(blocks * size + inversion_roundings(size), precision);
}

/// The values by which errors are multiplied on their way: signed, or else their magnitudes.
struct Weights {
  ErrorBlocks multipliers;
  ErrorBlocks w;
  ErrorBlocks x;
  /// -1, or 1 for magnitudes.
  double minus;
};

/// Differentiates the elimination. With magnitudes for weights, products of two errors count too:
/// they are all that is left where both factors of a product have cancelled to zero.
Ilu0Errors propagate(const Ilu0Factors& factors, const Weights& weights, Ilu0Errors errors) {
  const Ilu0Pattern& pattern = factors.pattern;
  const bool second_order = weights.minus > 0;
  ErrorMatrix left_error(factors.size, factors.size);
  ErrorMatrix left(factors.size, factors.size);
  ErrorMatrix residual(factors.size, 1);
  ErrorMatrix operand(factors.size, 1);

  for (Index row = 0; row < pattern.rows(); ++row) {
    for (const Index block : pattern.lower(row)) {
      const Index k = pattern.column(block);
      left = weights.multipliers[block];
      left_error = errors.reduced[block];
      add_product(left_error, left, errors.reduced[pattern.diagonal(k)]);
      if (second_order) add_product(left, left_error, weights.multipliers[pattern.diagonal(k)]);
      for (const auto& [target, upper] : pattern.updates(block)) {
        add_product(errors.reduced[target], left_error, weights.multipliers[upper]);
        add_product(errors.reduced[target], left, errors.reduced[upper]);
      }
      operand = weights.minus * weights.w[k];
      add_product(errors.y[row], left_error, operand);
      add_product(errors.y[row], left, errors.y[k]);
    }
  }

  for (Index row = pattern.rows() - 1; row >= 0; --row) {
    residual = errors.y[row];
    operand = weights.minus * weights.x[row];
    add_product(residual, errors.reduced[pattern.diagonal(row)], operand);
    for (const Index block : pattern.upper(row)) {
      const Index j = pattern.column(block);
      operand = weights.minus * weights.x[j];
      if (second_order) operand += errors.x[j];
      add_product(residual, errors.reduced[block], operand);
      add_product(errors.x[row], weights.multipliers[block], errors.x[j]);
    }
    add_product(errors.x[row], weights.multipliers[pattern.diagonal(row)], residual);
  }
  return errors;
}

/// A solver may store any of A, R, X, L and V in steps of the block's largest entry.
void add_storage_errors(const Ilu0Factors& factors, double step, Ilu0Errors& errors) {
  const Ilu0Pattern& pattern = factors.pattern;
  const auto error_in = [&](const Blocks& blocks, Index block) {
    return step * static_cast<double>(blocks[block].cwiseAbs().maxCoeff());
  };
  const ErrorBlocks reduced = magnitudes(factors.reduced);
  const ErrorBlocks y = magnitudes(factors.y);
  const ErrorBlocks x = magnitudes(factors.x);
  ErrorMatrix left(factors.size, factors.size);
  ErrorMatrix terms(factors.size, 1);
  for (Index row = 0; row < pattern.rows(); ++row) {
    for (const Index block : pattern.all(row)) {
      errors.reduced[block].array() +=
          std::max(error_in(factors.a, block), error_in(factors.reduced, block));
    }
    for (const Index block : pattern.lower(row)) {
      const Index k = pattern.column(block);
      left.setConstant(error_in(factors.multipliers, block));
      left.colwise() +=
          error_in(factors.multipliers, pattern.diagonal(k)) * reduced[block].rowwise().sum();
      for (const auto& [target, upper] : pattern.updates(block)) {
        add_product(errors.reduced[target], left, reduced[upper]);
      }
      add_product(errors.y[row], left, y[k]);
    }
    terms = y[row];
    for (const Index block : pattern.upper(row)) {
      const auto unknowns = x[pattern.column(block)];
      add_product(terms, reduced[block], unknowns);
      errors.x[row].array() += error_in(factors.multipliers, block) * unknowns.sum();
    }
    errors.x[row].array() += error_in(factors.multipliers, pattern.diagonal(row)) * terms.sum();
  }
}

}  // namespace

std::optional<Ilu0Errors> local_errors(const Ilu0Factors& factors, Precision precision) {
  const Ilu0Pattern& pattern = factors.pattern;
  const Index size = factors.size;
  // Flushing z to zero errs by no more than one rounding of |z| + tiny.
  const double tiny = precision.smallest_normal / precision.unit_roundoff;
  const ErrorBlocks reduced = magnitudes(factors.reduced);
  const ErrorBlocks sensitivity = magnitudes(factors.sensitivity, tiny);
  const ErrorBlocks y = magnitudes(factors.y);
  const ErrorBlocks x = magnitudes(factors.x);

  // Each entry first gathers the magnitudes of its terms, and is then scaled to their error.
  Ilu0Errors errors{magnitudes(factors.a, tiny), magnitudes(factors.rhs, tiny), x};
  ErrorMatrix left(size, size);
  ErrorMatrix terms(size, 1);
  const double limit = precision.largest / 4;
  const auto fits = [&](const auto& values) { return (values.array().abs() < limit).all(); };
  for (Index row = 0; row < pattern.rows(); ++row) {
    for (const Index block : pattern.lower(row)) {
      const Index k = pattern.column(block);
      left.setConstant(tiny);
      add_product(left, reduced[block], sensitivity[k]);
      const double flushed =
          tiny * reduced[block].sum();  // X(k) R(k,j) or X(k) y(k) may underflow.
      for (const auto& [target, upper] : pattern.updates(block)) {
        add_product(errors.reduced[target], left, reduced[upper]);
        errors.reduced[target].array() += flushed;
      }
      add_product(errors.y[row], left, y[k]);
      errors.y[row].array() += flushed;
    }
    const double forward = step_error(std::ssize(pattern.lower(row)), size, precision);
    for (const Index block : pattern.all(row)) {
      if (!fits(errors.reduced[block])) return std::nullopt;
      errors.reduced[block] *= forward;
    }

    terms = y[row].array() + tiny;
    errors.x[row].setConstant(tiny);
    for (const Index block : pattern.upper(row)) {
      add_product(terms, reduced[block], x[pattern.column(block)]);
      errors.x[row].array() += tiny * x[pattern.column(block)].sum();
    }
    add_product(errors.x[row], sensitivity[row], terms);
    if (!fits(terms) || !fits(errors.y[row]) || !fits(errors.x[row])) return std::nullopt;
    errors.y[row] *= forward;
    errors.x[row] *= step_error(std::ssize(pattern.upper(row)), size, precision);
  }
  if (!factors.determinants_fit || !fits(factors.multipliers.entries())) return std::nullopt;
  if (precision.storage_step > 0) add_storage_errors(factors, precision.storage_step, errors);
  return errors;
}

Ilu0Errors propagate_worst_case(const Ilu0Factors& factors, Ilu0Errors local) {
  return propagate(
      factors, {magnitudes(factors.multipliers), magnitudes(factors.w), magnitudes(factors.x), 1},
      std::move(local));
}

Ilu0Errors propagate_signed(const Ilu0Factors& factors, Ilu0Errors local) {
  return propagate(
      factors,
      {ErrorBlocks(factors.multipliers), ErrorBlocks(factors.w), ErrorBlocks(factors.x), -1},
      std::move(local));
}

bool pivots_survive(const Ilu0Factors& factors, const ErrorBlocks& reduced_errors,
                    Precision precision) {
  const Index size = factors.size;
  const double inversion = roundings(inversion_roundings(size), precision);
  ErrorMatrix error(size, size);
  ErrorMatrix inverse(size, size);
  ErrorMatrix residual(size, 1);
  ErrorMatrix before(size, 1);
  ErrorMatrix after(size, 1);
  for (Index row = 0; row < factors.pattern.rows(); ++row) {
    const Index diagonal = factors.pattern.diagonal(row);
    error = reduced_errors[diagonal].cwiseAbs() + inversion * factors.growth[row].cast<double>();
    inverse = factors.multipliers[diagonal].cast<double>().cwiseAbs();
    // The spectral radius of |X| E is at most its largest stretch of any positive vector. Steps of
    // the power method find a vector that suits the block's scaling.
    after.setOnes();
    for (int step = 0; step < 3; ++step) {
      before = after;
      set_product(residual, error, before);
      set_product(after, inverse, residual);
    }
    if (!(after.allFinite() && (after.array() <= before.array() / 4).all())) return false;
  }
  return true;
}

}  // namespace warpcheck::reference
