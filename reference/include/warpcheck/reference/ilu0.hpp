#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include <warpcheck/reference/block_matrix.hpp>
#include <warpcheck/reference/solution.hpp>

namespace warpcheck::reference {

/// x = relaxation U^-1 L^-1 rhs, for the block ILU0 of the square matrix A.
struct Ilu0Problem {
  BlockMatrix a;
  std::vector<double> rhs;
  double relaxation = 1;
};

/// Why A has no ILU0 without pivoting, and the first block row that shows it.
struct Breakdown {
  enum class Cause { missing_diagonal, zero_pivot };
  Cause cause;
  std::int64_t block_row;
  /// For a zero pivot: the pivot block is singular, so pivoting inside it would not help.
  bool singular = false;
};

/// A missing diagonal anywhere is reported before any zero pivot.
std::variant<Solution, Breakdown> solve(const Ilu0Problem& problem, Precision precision);

}  // namespace warpcheck::reference
