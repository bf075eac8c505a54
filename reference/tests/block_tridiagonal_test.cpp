#include <warpcheck/reference/preconditioner.hpp>

#include "dense_solvers.hpp"
#include "preconditioner_trial.hpp"

namespace warpcheck::reference {
namespace {

PreconditionerProblem tridiagonal_part(const PreconditionerProblem& problem) {
  const BlockMatrix& a = problem.a;
  PreconditionerProblem part{{a.block_cols, a.n_var, a.n_eqn}, problem.rhs};
  for (std::int64_t row = 0; row < a.block_rows(); ++row) {
    for (auto k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) {
      if (a.col_ind[k] < row - 1) continue;
      part.a.col_ind.push_back(a.col_ind[k]);
      std::copy_n(&a.values[k * a.block_area()], a.block_area(), std::back_inserter(part.a.values));
    }
    part.a.row_ptr.push_back(part.a.blocks());
  }
  return part;
}

/// Row i of `to` loses unknown j, by row j of `from`.
template <class T>
void eliminate(DenseBlocks<T>& to, int i, const DenseBlocks<T>& from, int j) {
  const auto factor = to.rows[i].extract(j).mapped();
  const auto& pivot = from.rows[j].at(j);
  to.x[i] = to.minus_product(to.x[i], factor, to.solved(pivot, from.x[j]));
  for (const auto& [k, block] : from.rows[j]) {
    if (k != j) to.rows[i][k] = to.minus_product(to.rows[i][k], factor, to.solved(pivot, block));
  }
}

template <class T>
std::vector<T> by_thomas(DenseBlocks<T> b) {
  const int n = static_cast<int>(b.rows.size());
  for (int i = 1; i < n; ++i) eliminate(b, i, b, i - 1);
  for (int i = n - 1; i >= 0; --i) {
    if (i + 1 < n) b.x[i] = b.minus_product(b.x[i], b.rows[i][i + 1], b.x[i + 1]);
    b.x[i] = b.solved(b.rows[i][i], b.x[i]);
  }
  return b.result();
}

/// With a `last_gap`, it stops early.
template <class T>
std::vector<T> by_parallel_reduction(DenseBlocks<T> b, int last_gap = 1 << 20) {
  const int n = static_cast<int>(b.rows.size());
  for (int gap = 1; gap < n && gap <= last_gap; gap *= 2) {
    const DenseBlocks<T> before = b;
    for (int i = 0; i < n; ++i) {
      if (i >= gap) eliminate(b, i, before, i - gap);
      if (i + gap < n) eliminate(b, i, before, i + gap);
    }
  }
  for (int i = 0; i < n; ++i) b.x[i] = b.solved(b.rows[i][i], b.x[i]);
  return b.result();
}

template <class T>
void try_both_solvers() {
  Random random(13);
  Scores scores;
  for (int seed = 0; seed < trial_seeds(); ++seed) {
    for (const Recipe& recipe : {dominant, m_matrix, Recipe{"scaled", Entries::dominant, 8}}) {
      for (const auto& [rows, block] :
           {std::pair{1, 3}, {2, 1}, {3, 2}, {9, 8}, {300, 1}, {70, 3}}) {
        const auto problem = tridiagonal_part(make_problem<T>(recipe, rows, block, 0, random));
        const auto solution = solve_block_tridiagonal(problem, Precision::of<T>());
        if (!solution) FAIL() << recipe.name << " was not judged";
        for (const bool inverts : {false, true}) {
          const DenseBlocks<T> blocks(problem, styles[random.below(3)], inverts);
          scores.add("Thomas", recipe.name, worst_ratio(*solution, by_thomas(blocks)));
          scores.add("PCR", recipe.name, worst_ratio(*solution, by_parallel_reduction(blocks)));
        }
      }
    }
  }
  scores.expect_all_within_bound();
}

TEST(BlockTridiagonalBound, HoldsInFloat) { try_both_solvers<float>(); }
TEST(BlockTridiagonalBound, HoldsInDouble) { try_both_solvers<double>(); }

TEST(BlockTridiagonalBound, CatchesAReductionThatStopsEarly) {
  Random random(14);
  const auto problem = tridiagonal_part(make_problem<double>(m_matrix, 16, 3, 0, random));
  EXPECT_GT(worst_ratio(solve_block_tridiagonal(problem, in_double).value_or(Solution{}),
                        by_parallel_reduction<double>({problem, Style::plain, false}, 4)),
            1);
}

TEST(BlockTridiagonalReference, HasNoBoundWhereSomeOrderNeedsPivoting) {
  // The Thomas algorithm takes this, but a reduction begins with the second pivot.
  const BlockMatrix a{2, 1, 1, {0, 2, 4}, {0, 1, 0, 1}, {1, 1, 1, 0x1p-30}};
  EXPECT_FALSE(solve_block_tridiagonal({a, {1, 1}}, in_double).has_value());
}

}  // namespace
}  // namespace warpcheck::reference
