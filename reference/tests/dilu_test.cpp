#include <warpcheck/reference/preconditioner.hpp>

#include "dilu_solvers.hpp"
#include "preconditioner_trial.hpp"

namespace warpcheck::reference {
namespace {

BlockMatrix full_3x3(double last) {
  return {3, 1, 1, {0, 3, 6, 9}, {0, 1, 2, 0, 1, 2, 0, 1, 2}, {2, 2, 4, 1, 3, 2, 2, 1, last}};
}

TEST(DiluReference, ChangesOnlyTheDiagonal) {
  //     [2 2 4]                      [2 2 4]
  // A = [1 3 2],  D = (2, 2, 1), M = [1 3 4],  and M [1; 2; 3] = [18; 19; 26].
  //     [2 1 6]                      [2 3 6]
  expect_solution(solve_dilu({full_3x3(6), {18, 19, 26}}, in_double), {1, 2, 3});
  expect_solution(solve_dilu({full_3x3(6), {18, 19, 26}, 0.5}, in_double), {0.5, 1, 1.5});
}

TEST(DiluReference, ABlockWithNoMirrorLeavesTheDiagonalAlone) {
  //     [2 . 4]                      [2 . 4]
  // A = [1 3 .],  D = (2, 3, 5), M = [1 3 2],  and M [1; 2; 3] = [14; 13; 17].
  //     [. 1 5]                      [. 1 5]
  const BlockMatrix a{3, 1, 1, {0, 2, 4, 6}, {2, 0, 0, 1, 1, 2}, {4, 2, 1, 3, 1, 5}};
  expect_solution(solve_dilu({a, {14, 13, 17}}, in_double), {1, 2, 3});
}

TEST(DiluReference, MultipliesBlocksInTheirOrder) {
  // With two block rows, M = A. Here D(1) = 4 I - [0 0; 1 0] [0 1; 0 0] = [4 0; 0 3].
  // [1 0 | 0 1]   [1]   [ 5]
  // [0 1 | 0 0]   [2]   [ 2]
  // [0 0 | 4 0] * [3] = [12]
  // [1 0 | 0 4]   [4]   [17]
  const BlockMatrix a{
      2, 2, 2, {0, 2, 4}, {0, 1, 0, 1}, {1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 4, 0, 0, 4}};
  expect_solution(solve_dilu({a, {5, 2, 12, 17}}, in_double), {1, 2, 3, 4});
}

TEST(DiluReference, BreaksDownWhereIlu0DoesNot) {
  // D = (2, 2, 0), while the pivots of ILU0 are (2, 2, 1).
  const PreconditionerProblem problem{full_3x3(5), {18, 13, 19}};
  EXPECT_EQ(std::get<Breakdown>(solve_dilu(problem, in_double)).block_row, 2);
  expect_solution(solve_ilu0(problem, in_double), {1, 2, 3});
}

TEST(DiluBound, HoldsInFloat) { try_solvers<float>(solve_dilu, score_dilu_solvers<float>); }
TEST(DiluBound, HoldsInDouble) { try_solvers<double>(solve_dilu, score_dilu_solvers<double>); }

TEST(DiluBound, CatchesOneDroppedUpdateAndIlu0) {
  Random random(10);
  for (const auto& [rows, block] : {std::pair{3, 1}, {300, 1}, {300, 5}, {10, 8}, {3, 32}}) {
    SCOPED_TRACE(testing::Message() << rows << ' ' << block);
    const PreconditionerProblem problem = make_problem<float>(dominant, rows, block, 0, random);
    const auto solution = std::get<Solution>(solve_dilu(problem, in_float));
    const DiluSolvers<float> solvers(problem, Style::plain, Inversion::lu);
    EXPECT_GT(worst_ratio(solution, solvers.dilu(WayUp::corrects_w, rows - 1)), 1);
    EXPECT_GT(worst_ratio(solution, Ilu0Solvers<float>(problem, Style::plain).scalar()), 1);
  }
}

TEST(DiluBound, HoldsAndStaysSharpOnAFlowJacobian) {
  Random random(11);
  const PreconditionerProblem problem = euler_problem(16, random);
  const auto single = std::get<Solution>(solve_dilu(problem, in_float));
  const auto precise = std::get<Solution>(solve_dilu(problem, in_double));
  Scores scores;
  score_dilu_solvers<float>(problem, single, Style::fast, "Euler, float", scores);
  score_dilu_solvers<double>(problem, precise, Style::fast, "Euler, double", scores);
  scores.expect_all_within_bound();
  EXPECT_GT(worst_ratio(precise, converted<float>(precise.value)), 100);
}

}  // namespace
}  // namespace warpcheck::reference
