#include "solver.hpp"

#include <gtest/gtest.h>

namespace {

/// -1, 2, -1
Matrix poisson(int n) {
  Matrix a{{0}, {}, {}};
  for (int row = 0; row < n; ++row) {
    for (int column = std::max(row - 1, 0); column <= std::min(row + 1, n - 1); ++column) {
      a.col_ind.push_back(column);
      a.values.push_back(column == row ? 2 : -1);
    }
    a.row_ptr.push_back(static_cast<int>(a.values.size()));
  }
  return a;
}

TEST(Solver, AnEvenLoadGivesAParabola) {
  const Solution solution = solve(poisson(40), std::vector<double>(40, 2), 1e-12);
  for (int i = 0; i < 40; ++i) EXPECT_NEAR(solution.x[i], (i + 1) * (40 - i), 1e-8);
}

TEST(Solver, ADiagonalMatrixTakesOneIteration) {
  const Solution solution = solve({{0, 1, 2}, {0, 1}, {4, 8}}, {2, 2}, 1e-12);
  EXPECT_EQ(solution.iterations, 1);
  EXPECT_EQ(solution.x, (std::vector{0.5, 0.25}));
}

}  // namespace
