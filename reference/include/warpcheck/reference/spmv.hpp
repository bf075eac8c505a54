#pragma once

#include <vector>

#include <warpcheck/reference/block_matrix.hpp>
#include <warpcheck/reference/solution.hpp>

namespace warpcheck::reference {

/// y = alpha A x + beta y. With beta = 0 the old y is not read, and may be empty.
struct SpmvProblem {
  BlockMatrix a;
  std::vector<double> x;
  std::vector<double> y;
  double alpha = 1;
  double beta = 0;
};

/// The bound is zero where the data are integers so small that every order of summation is exact.
Solution solve(const SpmvProblem& problem, Precision precision);

}  // namespace warpcheck::reference
