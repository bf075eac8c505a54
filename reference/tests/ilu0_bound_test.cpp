#include <warpcheck/reference/preconditioner.hpp>

#include "ilu0_solvers.hpp"
#include "preconditioner_trial.hpp"

namespace warpcheck::reference {
namespace {

template <class T>
Solution solution_of(const PreconditionerProblem& problem) {
  return std::get<Solution>(solve_ilu0(problem, Precision::of<T>()));
}

template <class T>
void expect_dropped_updates_caught(const Recipe& recipe, int rows, int block) {
  Random random(7);
  const PreconditionerProblem problem = make_problem<T>(recipe, rows, block, 0, random);
  const Solution solution = solution_of<T>(problem);
  for (const Fault fault : {Fault::diagonal_update_dropped, Fault::off_diagonal_update_dropped}) {
    const auto x = Ilu0Solvers<T>(problem, Style::plain).left_looking(Inversion::lu, fault);
    EXPECT_GT(worst_ratio(solution, x), 1) << recipe.name << ' ' << rows << ' ' << block;
  }
}

TEST(Ilu0Bound, HoldsInFloat) { try_solvers<float>(solve_ilu0, score_ilu0_solvers<float>); }
TEST(Ilu0Bound, HoldsInDouble) { try_solvers<double>(solve_ilu0, score_ilu0_solvers<double>); }

TEST(Ilu0Bound, CatchesOneDroppedUpdate) {
  for (const auto& [rows, block] : {std::pair{3, 1}, {300, 1}, {300, 5}, {10, 8}, {3, 32}}) {
    expect_dropped_updates_caught<float>(dominant, rows, block);
    expect_dropped_updates_caught<double>(m_matrix, rows, block);
    expect_dropped_updates_caught<double>(cancelling, rows, block);
  }
}

TEST(Ilu0Bound, CatchesFloatArithmeticInADoubleSolver) {
  Random random(8);
  for (const Recipe& recipe : recipes) {
    const PreconditionerProblem problem = make_problem<double>(recipe, 300, 4, 1, random);
    const auto x = Ilu0Solvers<float>(problem, Style::plain).scalar();
    EXPECT_GT(worst_ratio(solution_of<double>(problem), x), 100) << recipe.name;
  }
}

TEST(Ilu0Bound, HoldsAndStaysSharpOnAFlowJacobian) {
  Random random(9);
  const PreconditionerProblem problem = euler_problem(24, random);
  const Solution single = solution_of<float>(problem);
  const Solution precise = solution_of<double>(problem);
  Scores scores;
  score_ilu0_solvers<float>(problem, single, Style::fast, "Euler, float", scores);
  score_ilu0_solvers<double>(problem, precise, Style::fast, "Euler, double", scores);
  scores.expect_all_within_bound();
  const auto faulty = Ilu0Solvers<float>(problem, Style::plain)
                          .left_looking(Inversion::lu, Fault::diagonal_update_dropped);
  EXPECT_GT(worst_ratio(single, faulty), 1);
  EXPECT_GT(worst_ratio(precise, converted<float>(precise.value)), 100);
}

TEST(Ilu0Bound, DoesNotGrowAlongAChainWhoseSignsCancel) {
  // Each row is x(i) = rhs(i) + Q x(i-1), with a rotation Q. Magnitudes grow like 1.4^i.
  const int rows = 300;
  PreconditionerProblem problem{{rows, 2, 2, {0, 1}, {0}, {1, 0, 0, 1}},
                                std::vector<double>(2 * rows)};
  problem.rhs[0] = 1;
  for (int i = 1; i < rows; ++i) {
    problem.a.col_ind.insert(problem.a.col_ind.end(), {i - 1, i});
    problem.a.values.insert(problem.a.values.end(), {-0.6, 0.8, -0.8, -0.6, 1, 0, 0, 1});
    problem.a.row_ptr.push_back(problem.a.blocks());
  }
  const Solution solution = solution_of<double>(problem);
  EXPECT_LT(std::ranges::max(solution.bound), 1e-10);
  Scores scores;
  score_ilu0_solvers<double>(problem, solution, Style::fast, "rotations", scores);
  scores.expect_all_within_bound();
}

}  // namespace
}  // namespace warpcheck::reference
