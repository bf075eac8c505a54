#include <warpcheck/reference/preconditioner.hpp>

#include "dilu_solvers.hpp"
#include "preconditioner_trial.hpp"

namespace warpcheck::reference {
namespace {

/// The diagonal blocks are [[2, 1], [4, 3]] and [[4, 0], [2, 1]]. No other block may be read.
BlockMatrix two_blocks() {
  return {2, 2, 2, {0, 2, 3}, {1, 0, 1}, {NAN, NAN, NAN, NAN, 2, 1, 4, 3, 4, 0, 2, 1}};
}

TEST(JacobiReference, SolvesWithTheDiagonalBlocksAndRelaxes) {
  expect_solution(solve_jacobi({two_blocks(), {4, 10, 12, 10}}, in_double), {1, 2, 3, 4});
  expect_solution(solve_jacobi({two_blocks(), {4, 10, 12, 10}, 0.5}, in_double), {0.5, 1, 1.5, 2});
}

TEST(JacobiReference, InvertsTheDiagonalBlocks) {
  expect_solution(invert_diagonal(two_blocks(), in_double), {1.5, -0.5, -2, 1, 0.25, 0, -0.5, 1});
  expect_solution(invert_diagonal({}, in_double), {});
}

TEST(JacobiReference, OnlyTheDiagonalBlocksDecideABreakdown) {
  const auto full = [](double last) {
    return BlockMatrix{2, 1, 1, {0, 2, 4}, {0, 1, 0, 1}, {2, 2, 2, last}};
  };
  expect_solution(solve_jacobi({full(2), {2, 4}}, in_double), {1, 2});
  EXPECT_EQ(std::get<Breakdown>(invert_diagonal(full(0), in_double)).block_row, 1);
  EXPECT_EQ(
      std::get<Breakdown>(invert_diagonal({2, 1, 1, {0, 1, 2}, {0, 0}, {1, 1}}, in_double)).cause,
      Breakdown::Cause::missing_diagonal);
}

TEST(JacobiReference, AnInverseThatMayOverflowInOneColumnIsNotJudgedInAny) {
  BlockMatrix a{1, 5, 5, {0, 1}, {0}, std::vector<double>(25)};
  for (int i = 0; i < 5; ++i) a.values[6 * i] = i == 0 ? 0x1p-126 : 1;
  EXPECT_THAT(std::get<Solution>(invert_diagonal(a, in_float)).bound, testing::Each(HUGE_VALL));
  EXPECT_TRUE(is_judged(std::get<Solution>(invert_diagonal(a, in_double))));
}

template <class T>
void try_jacobi_solvers() {
  try_solvers<T>(solve_jacobi, [](auto&&... trial) {
    score_each_division<T>(trial..., [](const auto& solvers) { return solvers.jacobi(); });
  });
  try_solvers<T>([](const auto& problem,
                    Precision precision) { return invert_diagonal(problem.a, precision); },
                 [](auto&&... trial) {
                   score_each_division<T>(
                       trial..., [](const auto& solvers) { return solvers.diagonal_inverses(); });
                 });
}

TEST(JacobiBound, HoldsInFloat) { try_jacobi_solvers<float>(); }
TEST(JacobiBound, HoldsInDouble) { try_jacobi_solvers<double>(); }

TEST(JacobiBound, CatchesFloatArithmeticInADoubleSolver) {
  Random random(12);
  for (const Recipe& recipe : recipes) {
    const PreconditionerProblem problem = make_problem<double>(recipe, 9, 4, 1, random);
    const DiluSolvers<float> solvers(problem, Style::plain, Inversion::lu);
    const auto x = std::get<Solution>(solve_jacobi(problem, in_double));
    const auto inverses = std::get<Solution>(invert_diagonal(problem.a, in_double));
    EXPECT_GT(worst_ratio(x, solvers.jacobi()), 100) << recipe.name;
    EXPECT_GT(worst_ratio(inverses, solvers.diagonal_inverses()), 100) << recipe.name;
  }
}

}  // namespace
}  // namespace warpcheck::reference
