// DILU is the ILU0 that updates only diagonal blocks, LU-SGS that which updates none, and Jacobi
// the ILU0 of the block diagonal. One elimination and one error analysis therefore serve them all.

#include <warpcheck/reference/preconditioner.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>
#include <stdexcept>
#include <utility>

#include "exact_zero.hpp"
#include "ilu0_factors.hpp"
#include "ilu0_rounding.hpp"

namespace warpcheck::reference {
namespace {

/// Covers the terms of higher order, given that the pivots survive.
constexpr double higher_order_margin = 2;

/// A worst case this many times the local error may come from ignoring signs, not from the matrix.
constexpr double suspect_amplification = 4096;
constexpr int error_samples = 4;
constexpr double sampling_margin = 32;

/// The summed effect, entry by entry, of a few random draws of the local errors, times a margin.
/// Signs are kept, so this grows only as fast as errors really do. The draws are always the same.
Ilu0Errors sampled_errors(const Ilu0Factors& factors, const Ilu0Errors& local) {
  std::mt19937_64 random;
  const auto scatter = [&](ErrorBlocks& errors) {
    for (double& error : errors.entries())
      error *= static_cast<double>(random() >> 11) * 0x1p-52 - 1;
  };
  Ilu0Errors sum = local;
  for (int sample = 0; sample < error_samples; ++sample) {
    Ilu0Errors errors = local;
    scatter(errors.reduced);
    scatter(errors.y);
    scatter(errors.x);
    errors = propagate_signed(factors, std::move(errors));
    sum.reduced.entries() += sampling_margin * errors.reduced.entries().abs();
    sum.x.entries() += sampling_margin * errors.x.entries().abs();
  }
  return sum;
}

bool is_trusted(const Ilu0Factors& factors, const Ilu0Errors& errors, Precision precision) {
  return errors.x.entries().allFinite() && pivots_survive(factors, errors.reduced, precision);
}

/// The bound on the error of x, before relaxation. Nothing if there is none.
std::optional<Array> error_bound(const Ilu0Factors& factors, Precision precision) {
  const std::optional<Ilu0Errors> local = local_errors(factors, precision);
  if (!local) return std::nullopt;

  std::optional<Array> bound;
  const Ilu0Errors worst = propagate_worst_case(factors, *local);
  if (is_trusted(factors, worst, precision)) {
    bound = (higher_order_margin * worst.x.entries()).cast<Real>();
    if ((worst.x.entries() <= suspect_amplification * local->x.entries()).all()) return bound;
  }

  const Ilu0Errors sampled = sampled_errors(factors, *local);
  if (!is_trusted(factors, sampled, precision)) return bound;
  const Array estimate = sampled.x.entries().cast<Real>();
  return bound ? Array(bound->min(estimate)) : estimate;
}

Solution solution_of(const Ilu0Factors& factors, Real relaxation, Precision precision) {
  const Array x = relaxation * factors.x.entries();
  Solution solution{{x.begin(), x.end()}, std::vector<Real>(x.size(), infinity), factors.pivots};
  if (std::optional<Array> bound = error_bound(factors, precision)) {
    *bound = std::abs(relaxation) * *bound + Real{precision.smallest_normal};
    // An entry that may overflow can turn any other into NaN.
    if ((x.abs() + *bound < Real{precision.largest}).all()) {
      solution.bound.assign(bound->begin(), bound->end());
    }
  }
  return solution;
}

/// Whether every solver gets through the rows before `row`. The others are made the identity's.
bool reaches(Index row, Ilu0Factors& factors, Precision precision) {
  for (Index later = row; later < factors.pattern.rows(); ++later) {
    for (const Index block : factors.pattern.all(later)) factors.a[block].setZero();
    factors.a[factors.pattern.diagonal(later)].setIdentity();
  }
  factors.eliminate(precision);
  factors.substitute();
  return error_bound(factors, precision).has_value();
}

/// What `use` makes of the factors, if there are any.
template <class Use>
SolutionOrBreakdown with_factors(const BlockMatrix& a, Kept kept, Precision precision,
                                 const Use& use) {
  require_consistent(a);
  if (a.n_var != a.n_eqn || a.block_rows() != a.block_cols) {
    throw std::invalid_argument("a preconditioner needs a square matrix of square blocks");
  }
  if (const auto row = first_missing_diagonal(a)) {
    return Breakdown{Breakdown::Cause::missing_diagonal, *row};
  }
  Ilu0Factors factors(a, kept);
  std::optional<Breakdown> breakdown = factors.eliminate(precision);
  if (!breakdown) return use(factors);
  breakdown->certain =
      is_exact_zero(factors, *breakdown) && reaches(breakdown->block_row, factors, precision);
  return *breakdown;
}

SolutionOrBreakdown solve(const PreconditionerProblem& problem, Kept kept, Precision precision) {
  const Index size = problem.a.block_rows() * problem.a.n_var;
  require_length("rhs", problem.rhs, size);
  return with_factors(problem.a, kept, precision, [&](Ilu0Factors& factors) {
    factors.rhs.entries() = InputArray(problem.rhs.data(), size).cast<Real>();
    factors.substitute();
    return solution_of(factors, problem.relaxation, precision);
  });
}

}  // namespace

SolutionOrBreakdown solve_ilu0(const PreconditionerProblem& problem, Precision precision) {
  return solve(problem, Kept::all_updates, precision);
}

SolutionOrBreakdown solve_dilu(const PreconditionerProblem& problem, Precision precision) {
  return solve(problem, Kept::diagonal_updates, precision);
}

SolutionOrBreakdown solve_lu_sgs(const PreconditionerProblem& problem, Precision precision) {
  return solve(problem, Kept::no_updates, precision);
}

SolutionOrBreakdown solve_jacobi(const PreconditionerProblem& problem, Precision precision) {
  return solve(problem, Kept::diagonal_blocks, precision);
}

/// Column j of every inverse at once is the solution for the j-th unit vector in every block.
SolutionOrBreakdown invert_diagonal(const BlockMatrix& a, Precision precision) {
  return with_factors(a, Kept::diagonal_blocks, precision, [&](Ilu0Factors& factors) {
    const Index n = a.n_var;
    const Index rows = a.block_rows() * n;
    Solution inverses{std::vector<Real>(rows * n), std::vector<Real>(rows * n), factors.pivots};
    for (Index j = 0; j < n; ++j) {
      for (Index i = 0; i < rows; ++i) factors.rhs.entries()[i] = i % n == j ? 1 : 0;
      factors.substitute();
      const Solution column = solution_of(factors, 1, precision);
      for (Index i = 0; i < rows; ++i) {
        inverses.value[i * n + j] = column.value[i];
        inverses.bound[i * n + j] = column.bound[i];
      }
    }
    // An overflow in one column can turn the others into NaN.
    if (std::ranges::count(inverses.bound, infinity) > 0) inverses.bound.assign(rows * n, infinity);
    return inverses;
  });
}

}  // namespace warpcheck::reference
