#include <gmock/gmock.h>

#include <array>
#include <numbers>

#include <warpcheck/reference/tridiagonal.hpp>

#include "trial.hpp"

namespace warpcheck::reference {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

TridiagonalProblem toeplitz(int n, double lower, double diag, double upper) {
  const auto all = [n](double value) { return std::vector<double>(n, value); };
  return {n, 1, all(lower), all(diag), all(upper), all(1)};
}

TEST(TridiagonalReference, SolvesEachSystemOfABatchAndIgnoresTheCorners) {
  // [8 2; 3 8] [1; 2] = [12; 19] and [2 1; 0 4] [3; -1] = [5; -4]
  const TridiagonalProblem problem{
      2, 2, {NAN, 3, NAN, 0}, {8, 8, 2, 4}, {2, NAN, 1, NAN}, {12, 19, 5, -4}};
  const Solution solution = solve(problem, in_float);
  EXPECT_THAT(solution.value, ElementsAre(1, 2, 3, -1));
  EXPECT_TRUE(is_judged(solution));
  EXPECT_FALSE(needs_pivoting(problem));
  EXPECT_THAT(scaled_residuals(problem, {1, 2, 3, -1}, in_float), ElementsAre(0, 0));
}

TEST(TridiagonalReference, PoissonGivesAParabola) {
  const int n = 1000;
  const Solution solution = solve(toeplitz(n, -1, 2, -1), in_double);
  for (int i = 1; i <= n; ++i) EXPECT_NEAR(solution.value[i - 1], i * (n + 1 - i) / 2.0, 1e-8);
}

TEST(TridiagonalReference, OneEquationIsBoundedBy32Roundings) {
  const Solution solution = solve(toeplitz(1, 0, -4, 0), in_float);
  EXPECT_THAT(solution.value, ElementsAre(-0.25));
  EXPECT_NEAR(solution.bound[0] / 0x1p-24, 32 * 0.25, 1e-3);
}

TEST(TridiagonalReference, EmptyProblemsHaveEmptySolutions) {
  EXPECT_TRUE(solve(TridiagonalProblem{4, 0}, in_float).value.empty());
  EXPECT_TRUE(solve(TridiagonalProblem{0, 4}, in_float).value.empty());
  EXPECT_THROW(solve(TridiagonalProblem{1, 1}, in_float), std::invalid_argument);
}

TEST(TridiagonalReference, ASystemThatNeedsPivotingIsSolvedButNotBounded) {
  // [0 1 0; 2 0 3; 0 4 5] [1; 2; 3] = [2; 11; 23]
  const TridiagonalProblem problem{3, 1, {0, 2, 4}, {0, 0, 5}, {1, 3, 0}, {2, 11, 23}};
  const Solution solution = solve(problem, in_double);
  EXPECT_TRUE(needs_pivoting(problem));
  EXPECT_THAT(converted<double>(solution.value), Pointwise(DoubleNear(1e-15), {1, 2, 3}));
  EXPECT_THAT(solution.bound, testing::Each(HUGE_VALL));
}

TEST(TridiagonalReference, HMatricesNeedNoPivotingHoweverTheyAreScaled) {
  EXPECT_FALSE(needs_pivoting(toeplitz(100000, -1, 2, -1)));
  EXPECT_FALSE(needs_pivoting(toeplitz(50, 0x1p30, -2, 0x1p-30)));
  TridiagonalProblem one_free_end = toeplitz(4097, -1, 2, -1);
  one_free_end.diag.back() = 1;
  EXPECT_FALSE(needs_pivoting(one_free_end));
}

TEST(TridiagonalReference, IndefiniteAndSingularMatricesNeedPivoting) {
  EXPECT_TRUE(needs_pivoting(toeplitz(100, -1, 1.99, -1)));
  TridiagonalProblem two_free_ends = toeplitz(100, -3, 10, -7);
  two_free_ends.diag.front() = 7;
  two_free_ends.diag.back() = 3;
  EXPECT_TRUE(needs_pivoting(two_free_ends));
}

TEST(TridiagonalReference, RowScalingDecidesWhetherPartialPivotingExchangesRows) {
  // [4 1; 1 4], and the same with its second row times 8.
  const TridiagonalProblem problem{2, 2, {0, 1, 0, 8}, {4, 4, 4, 32}, {1, 0, 1, 0}};
  EXPECT_THAT(exchanges_rows(problem), ElementsAre(false, true));
  EXPECT_FALSE(needs_pivoting(problem));
}

TEST(TridiagonalReference, SystemsBeyondTheArithmeticAreNotJudged) {
  EXPECT_TRUE(is_judged(solve(toeplitz(1600, -1, 2, -1), in_float)));
  EXPECT_FALSE(is_judged(solve(toeplitz(1610, -1, 2, -1), in_float)));
  EXPECT_FALSE(is_judged(solve(toeplitz(2, 0x1p68, 0x1p70, 0x1p68), in_float)));
  EXPECT_FALSE(is_judged(solve(toeplitz(2, 0x1p-82, 0x1p-80, 0x1p-82), in_float)));
}

TEST(TridiagonalReference, NearnessToSingularityDependsOnThePrecisionAndNotOnScaling) {
  // [1 1; 1 1 + 2^-20] and [1 1; 1 1 + 2^-16]; each again with a row and a column scaled;
  // and [0 1; 1 0].
  const TridiagonalProblem problem{
      2,
      5,
      {0, 1, 0, 1, 0, 0x1p-30, 0, 0x1p-30, 0, 1},
      {1, 1 + 0x1p-20, 1, 1 + 0x1p-16, 1, 0x1p10 + 0x1p-10, 1, 0x1p10 + 0x1p-6, 0, 0},
      {1, 0, 1, 0, 0x1p40, 0, 0x1p40, 0, 1, 0}};
  EXPECT_THAT(nearly_singular(problem, in_float), ElementsAre(true, false, true, false, false));
  EXPECT_THAT(nearly_singular(problem, in_double), testing::Each(false));
  EXPECT_THAT(nearly_singular(toeplitz(100000, -1, 2, -1), in_float), ElementsAre(false));
  EXPECT_THAT(nearly_singular(toeplitz(101, 1, 0, 1), in_double), ElementsAre(true));
}

TEST(TridiagonalReference, AGeneralSystemIsNearlySingularIfItsInverseIsHuge) {
  // The inverse grows fourfold with each two equations.
  EXPECT_THAT(nearly_singular(toeplitz(16, 1, 0, 4), in_float), ElementsAre(false));
  EXPECT_THAT(nearly_singular(toeplitz(40, 1, 0, 4), in_float), ElementsAre(true));
  EXPECT_THAT(nearly_singular(toeplitz(40, 1, 0, 4), in_double), ElementsAre(false));
  EXPECT_THAT(nearly_singular(toeplitz(16, 0x1p-118, 0, 0x1p-116), in_float), ElementsAre(true));
}

/// Whether partial pivoting in float meets a pivot of zero.
bool breaks_down(const TridiagonalProblem& problem) {
  using Row = std::array<float, 3>;
  const auto lower = converted<float>(problem.lower);
  const auto diag = converted<float>(problem.diag);
  const auto upper = converted<float>(problem.upper);
  Row pivot{diag[0], upper[0], 0};
  for (int i = 1; i < problem.n; ++i) {
    Row other{lower[i], diag[i], upper[i]};
    if (std::abs(other[0]) > std::abs(pivot[0])) pivot.swap(other);
    const float multiplier = other[0] / pivot[0];
    pivot = {other[1] - multiplier * pivot[1], other[2] - multiplier * pivot[2], 0};
  }
  return pivot[0] == 0;
}

TEST(TridiagonalReference, PivotingBreaksDownOnlyOnNearlySingularSystems) {
  int breakdowns = 0;
  for (int n = 2; n <= 200; ++n) {
    for (int mode = 1; mode <= n; ++mode) {
      const auto resonance = static_cast<float>(2 * std::cos(std::numbers::pi * mode / (n + 1)));
      const TridiagonalProblem helmholtz = toeplitz(n, -1, resonance, -1);
      if (!breaks_down(helmholtz)) continue;
      ++breakdowns;
      EXPECT_TRUE(nearly_singular(helmholtz, in_float)[0]) << "n = " << n << ", mode " << mode;
    }
  }
  EXPECT_GT(breakdowns, 500);
}

TEST(TridiagonalReference, ScaledResidualUsesOneNorms) {
  // A = [1 2; 3 4] has norm 6. With x = [1; 1], rhs - A x = [-2; -6].
  const TridiagonalProblem problem{2, 1, {0, 3}, {1, 4}, {2, 0}, {1, 1}};
  EXPECT_NEAR(scaled_residuals(problem, {1, 1}, in_float)[0] * 0x1p-24, 8.0 / (6 * 2), 1e-12);
  EXPECT_GT(scaled_residuals(problem, {0, 0}, in_float)[0], residual_limit);
  EXPECT_TRUE(std::isnan(scaled_residuals(problem, {1, NAN}, in_float)[0]));
}

}  // namespace
}  // namespace warpcheck::reference
