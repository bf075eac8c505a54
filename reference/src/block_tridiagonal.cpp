// The block Thomas algorithm is ILU0, which drops nothing here. docs/error-bounds.md derives what
// other orders of elimination add to its bound.

#include <warpcheck/reference/preconditioner.hpp>

#include "ilu0_factors.hpp"

namespace warpcheck::reference {
namespace {

/// C = I - |X (L + U)|, for the inverses X of the diagonal blocks, which `split` has.
Ilu0Factors comparison_matrix(const BlockMatrix& a, const Ilu0Factors& split) {
  const Ilu0Pattern& pattern = split.pattern;
  Ilu0Factors comparison(a, Kept::all_updates);
  for (Index row = 0; row < pattern.rows(); ++row) {
    for (const Index block : pattern.all(row))
      set_product(comparison.a[block], split.multipliers[pattern.diagonal(row)], split.a[block]);
  }
  comparison.a.entries() = -comparison.a.entries().abs();
  for (Index row = 0; row < pattern.rows(); ++row)
    comparison.a[pattern.diagonal(row)].setIdentity();
  return comparison;
}

Array solved(Ilu0Factors& factors, const Array& rhs) {
  factors.rhs.entries() = rhs;
  factors.substitute();
  return factors.x.entries();
}

}  // namespace

std::optional<Solution> solve_block_tridiagonal(const PreconditionerProblem& problem,
                                                Precision precision) {
  SolutionOrBreakdown thomas = solve_ilu0(problem, precision);
  auto* const solution = std::get_if<Solution>(&thomas);
  if (solution == nullptr) return std::nullopt;
  Ilu0Factors split(problem.a, Kept::no_updates);
  if (split.eliminate(precision)) return std::nullopt;

  // C is a nonsingular M-matrix if C z = 1 has a positive solution.
  const Index size = std::ssize(problem.rhs);
  Ilu0Factors comparison = comparison_matrix(problem.a, split);
  if (comparison.eliminate(Precision::of<double>()) ||
      !(solved(comparison, Array::Ones(size)) > 0).all())
    return std::nullopt;

  const Ilu0Pattern& pattern = split.pattern;
  Blocks envelope(pattern.rows(), split.size, 1);
  envelope.entries() =
      solved(comparison, Eigen::Map<const Array>(solution->value.data(), size).abs()).abs();
  const Real tiny = Real{precision.smallest_normal} / precision.unit_roundoff;
  split.a.entries() = split.a.entries().abs() + tiny;
  Blocks local = envelope;
  Matrix terms(split.size, 1);
  for (Index row = 0; row < pattern.rows(); ++row) {
    terms.setConstant(tiny);
    for (const Index block : pattern.all(row))
      add_product(terms, split.a[block], envelope[pattern.column(block)]);
    set_product(local[row], split.sensitivity[row], terms);
  }
  const Real step = roundings(8 * split.size + 24, precision) + 4 * precision.storage_step;
  Eigen::Map<Array>(solution->bound.data(), size) +=
      step * solved(comparison, local.entries() + tiny).abs();
  return std::move(*solution);
}

}  // namespace warpcheck::reference
