#include <gmock/gmock.h>

#include <warpcheck/reference/preconditioner.hpp>

#include "preconditioner_trial.hpp"

namespace warpcheck::reference {
namespace {

void expect_x(const PreconditionerProblem& problem, const std::vector<double>& x) {
  expect_solution(solve_ilu0(problem, in_double), x);
}

Breakdown breakdown_of(const BlockMatrix& a) {
  const PreconditionerProblem problem{a, std::vector<double>(a.block_rows() * a.n_var, 1)};
  return std::get<Breakdown>(solve_ilu0(problem, in_double));
}

TEST(Ilu0Reference, DropsFill) {
  //     [2 1 1]        [1    ] [2 1 1]   [2 1 1]
  // A = [2 3 .],  LU = [1 1  ] [  2 .] = [2 3 1],  and LU [1; 2; 3] = [7; 11; 23].
  //     [4 . 5]        [2 . 1] [    3]   [4 2 5]
  const BlockMatrix a{3, 1, 1, {0, 3, 5, 7}, {0, 1, 2, 0, 1, 0, 2}, {2, 1, 1, 2, 3, 4, 5}};
  expect_x({a, {7, 11, 23}}, {1, 2, 3});
}

TEST(Ilu0Reference, AStoredZeroKeepsItsFill) {
  // The same A with every entry stored, in any order: LU = A, and A [1; 2; 3] = [7; 8; 19].
  const BlockMatrix a{
      3, 1, 1, {0, 3, 6, 9}, {2, 0, 1, 1, 2, 0, 2, 1, 0}, {1, 2, 1, 3, 0, 2, 5, 0, 4}};
  expect_x({a, {7, 8, 19}}, {1, 2, 3});
}

TEST(Ilu0Reference, SolvesAFullBlockMatrixExactlyAndRelaxes) {
  // [4 1 | 0 1]   [ 1]   [ 2]
  // [2 5 | 2 0]   [-2]   [-2]
  // [1 3 | 6 2] * [ 3] = [13]
  // [0 1 | 1 7]   [ 0]   [ 1]
  const BlockMatrix a{
      2, 2, 2, {0, 2, 4}, {0, 1, 0, 1}, {4, 1, 2, 5, 0, 1, 2, 0, 1, 3, 0, 1, 6, 2, 1, 7}};
  expect_x({a, {2, -2, 13, 1}}, {1, -2, 3, 0});
  expect_x({a, {2, -2, 13, 1}, 0.5}, {0.5, -1, 1.5, 0});
}

TEST(Ilu0Reference, AnEmptyMatrixHasAnEmptySolution) { expect_x({}, {}); }

TEST(Ilu0Reference, AMissingDiagonalIsReportedBeforeAZeroPivot) {
  const Breakdown breakdown = breakdown_of({2, 1, 1, {0, 2, 3}, {0, 1, 0}, {0, 1, 1}});
  EXPECT_EQ(breakdown.cause, Breakdown::Cause::missing_diagonal);
  EXPECT_EQ(breakdown.block_row, 1);
}

TEST(Ilu0Reference, FindsAPivotThatItsUpdateCancels) {
  const Breakdown breakdown = breakdown_of({2, 1, 1, {0, 2, 4}, {0, 1, 0, 1}, {2, 1, 6, 3}});
  EXPECT_EQ(breakdown.cause, Breakdown::Cause::zero_pivot);
  EXPECT_EQ(breakdown.block_row, 1);
  EXPECT_TRUE(breakdown.singular);
}

TEST(Ilu0Reference, TellsASingularBlockFromOneThatNeedsPivoting) {
  EXPECT_TRUE(breakdown_of({1, 2, 2, {0, 1}, {0}, {1, 0, 1, 0}}).singular);
  EXPECT_FALSE(breakdown_of({1, 2, 2, {0, 1}, {0}, {0, 1, 1, 0}}).singular);
  EXPECT_FALSE(breakdown_of({1, 3, 3, {0, 1}, {0}, {1, -1, -1, -1, 1, -1, -1, -1, 1}}).singular);
}

TEST(Ilu0Reference, AZeroPivotIsCertainOnlyIfItOwesNothingToRounding) {
  const auto scalars = [](std::vector<double> values) {
    return breakdown_of({2, 1, 1, {0, 2, 4}, {0, 1, 0, 1}, std::move(values)});
  };
  const auto block = [](std::vector<double> values) {
    return breakdown_of({1, 2, 2, {0, 1}, {0}, std::move(values)});
  };
  EXPECT_TRUE(scalars({2, 1, 6, 3}).certain);
  EXPECT_TRUE(scalars({0.1, 0, 0.7, 0}).certain);
  EXPECT_TRUE(block({0.1, 0, 0.7, 0}).certain);
  EXPECT_TRUE(block({0.1, 0.7, 0, 0}).certain);
  EXPECT_TRUE(block({0, 0.1, 0.7, 0}).certain);
  EXPECT_TRUE(block({4, 3, 4, 3}).certain);
  // A fused multiply-add leaves 1 - 3 fl(1/3), here without and then with an exchange of rows.
  EXPECT_FALSE(scalars({3, 3, 1, 1}).certain);
  EXPECT_FALSE(block({1, 1, 3, 3}).certain);
}

TEST(Ilu0Reference, AZeroPivotIsNotCertainAfterOneThatMayBeLost) {
  const auto after = [](double second_pivot) {
    return breakdown_of({3, 1, 1, {0, 2, 4, 5}, {0, 1, 0, 1, 2}, {1, 1, 1, 1 + second_pivot, 0}});
  };
  EXPECT_TRUE(after(0.1).certain);
  EXPECT_FALSE(after(0x1p-52).certain);
}

TEST(Ilu0Reference, APivotLostInRoundingIsNotJudged) {
  const PreconditionerProblem problem{{2, 1, 1, {0, 2, 4}, {0, 1, 0, 1}, {3, 1, 1, 1.0F / 3}},
                                      {1, 1}};
  EXPECT_FALSE(is_judged(std::get<Solution>(solve_ilu0(problem, in_float))));
  EXPECT_TRUE(is_judged(std::get<Solution>(solve_ilu0(problem, in_double))));
}

TEST(Ilu0Reference, PossibleOverflowIsNotJudged) {
  const PreconditionerProblem problem{{1, 1, 1, {0, 1}, {0}, {0x1p-100}}, {0x1p100}};
  EXPECT_FALSE(is_judged(std::get<Solution>(solve_ilu0(problem, in_float))));
  EXPECT_TRUE(is_judged(std::get<Solution>(solve_ilu0(problem, in_double))));
}

TEST(Ilu0Reference, BoundScalesWithTheProblemAcrossTheRangeOfDouble) {
  const auto bound = [](double s) {
    const BlockMatrix a{2, 1, 1, {0, 2, 4}, {0, 1, 0, 1}, {4 * s, s, 2 * s, 5 * s}};
    return std::get<Solution>(solve_ilu0(PreconditionerProblem{a, {5 * s, 7 * s}}, in_double))
        .bound[0];
  };
  EXPECT_NEAR(bound(0x1p900) / bound(1), 1, 1e-6);
  EXPECT_NEAR(bound(0x1p-900) / bound(1), 1, 1e-6);
}

TEST(Ilu0Reference, RefusesAMatrixThatIsNotSquare) {
  EXPECT_THROW(solve_ilu0(PreconditionerProblem{{2, 1, 1, {0, 1}, {0}, {1}}, {1}}, in_double),
               std::invalid_argument);
}

}  // namespace
}  // namespace warpcheck::reference
