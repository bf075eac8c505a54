#include <warpcheck/reference/ilu0.hpp>

#include <cmath>
#include <optional>
#include <random>
#include <stdexcept>
#include <utility>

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

}  // namespace

std::variant<Solution, Breakdown> solve(const Ilu0Problem& problem, Precision precision) {
  const BlockMatrix& a = problem.a;
  require_consistent(a);
  if (a.n_var != a.n_eqn || a.block_rows() != a.block_cols) {
    throw std::invalid_argument("ILU0 needs a square matrix of square blocks");
  }
  require_length("rhs", problem.rhs, a.block_rows() * a.n_var);
  if (const auto row = first_missing_diagonal(a)) {
    return Breakdown{Breakdown::Cause::missing_diagonal, *row};
  }
  Ilu0Factors factors(problem);
  if (const auto breakdown = factors.eliminate(precision)) return *breakdown;

  const Array x = Real{problem.relaxation} * factors.x.entries();
  Solution solution{{x.begin(), x.end()}, std::vector<Real>(x.size(), infinity)};
  if (std::optional<Array> bound = error_bound(factors, precision)) {
    *bound = std::abs(Real{problem.relaxation}) * *bound + Real{precision.smallest_normal};
    // An entry that may overflow can turn any other into NaN.
    if ((x.abs() + *bound < Real{precision.largest}).all()) {
      solution.bound.assign(bound->begin(), bound->end());
    }
  }
  return solution;
}

}  // namespace warpcheck::reference
