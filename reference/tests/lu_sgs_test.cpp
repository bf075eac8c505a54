#include <functional>

#include <warpcheck/reference/preconditioner.hpp>

#include "dense_solvers.hpp"
#include "preconditioner_trial.hpp"

namespace warpcheck::reference {
namespace {

TEST(LuSgsReference, LeavesTheDiagonalAsItIs) {
  // A = [2 2; 1 2], M = [2 2; 1 3], and M [1; 2] = [6; 7].
  const BlockMatrix a{2, 1, 1, {0, 2, 4}, {0, 1, 0, 1}, {2, 2, 1, 2}};
  expect_solution(solve_lu_sgs({a, {6, 7}}, in_double), {1, 2});
}

/// The way up either corrects x by D^-1 U x, or multiplies it by D and solves again.
template <class T>
std::vector<T> lu_sgs(DenseBlocks<T> b, bool corrects, double relaxation) {
  const int rows = static_cast<int>(b.rows.size());
  for (int i = 0; i < rows; ++i) {
    for (const auto& [j, block] : b.rows[i]) {
      if (j < i) b.x[i] = b.minus_product(b.x[i], block, b.x[j]);
    }
    b.x[i] = b.solved(b.rows[i][i], b.x[i]);
  }
  for (int i = rows - 1; i >= 0; --i) {
    std::vector<T> sum = corrects ? std::vector<T>(b.n) : b.minus_product({}, b.rows[i][i], b.x[i]);
    for (T& each : sum) each = -each;
    for (const auto& [j, block] : b.rows[i]) {
      if (j > i) sum = b.minus_product(sum, block, b.x[j]);
    }
    sum = b.solved(b.rows[i][i], sum);
    if (corrects) std::ranges::transform(sum, b.x[i], sum.begin(), std::plus());
    b.x[i] = sum;
  }
  return b.result(relaxation);
}

template <class T>
void score(const PreconditionerProblem& problem, const Solution& solution, Style style,
           const char* matrix, Scores& scores) {
  for (const bool inverts : {false, true}) {
    for (const bool corrects : {false, true}) {
      scores.add(
          std::string(corrects ? "corrects" : "solves again") + (inverts ? ", inverses" : ""),
          matrix,
          worst_ratio(solution,
                      lu_sgs<T>({problem, style, inverts}, corrects, problem.relaxation)));
    }
  }
}

TEST(LuSgsBound, HoldsInFloat) { try_solvers<float>(solve_lu_sgs, score<float>); }
TEST(LuSgsBound, HoldsInDouble) { try_solvers<double>(solve_lu_sgs, score<double>); }

TEST(LuSgsBound, CatchesDilu) {
  Random random(12);
  for (const int block : {1, 5}) {
    const PreconditionerProblem problem = make_problem<float>(dominant, 300, block, 0, random);
    EXPECT_GT(worst_ratio(std::get<Solution>(solve_lu_sgs(problem, in_float)),
                          std::get<Solution>(solve_dilu(problem, in_float)).value),
              1);
  }
}

}  // namespace
}  // namespace warpcheck::reference
