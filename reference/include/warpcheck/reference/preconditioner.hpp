// Solvers and preconditioners. Below, L and U are the strict block triangles of A.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include <warpcheck/reference/block_matrix.hpp>
#include <warpcheck/reference/solution.hpp>

namespace warpcheck::reference {

/// x = relaxation M^-1 rhs, for a preconditioner M of the square matrix A.
struct PreconditionerProblem {
  BlockMatrix a;
  std::vector<double> rhs;
  double relaxation = 1;
};

/// Why A has no such M without pivoting, and the first block row that shows it.
struct Breakdown {
  enum class Cause { missing_diagonal, zero_pivot };
  Cause cause;
  std::int64_t block_row;
  /// For a zero pivot: the pivot block is singular, so pivoting inside it would not help.
  bool singular = false;
  /// False if, by rounding otherwise, a correct solver may miss it or break down before it.
  bool certain = true;
};

/// A missing diagonal anywhere is reported before any zero pivot.
using SolutionOrBreakdown = std::variant<Solution, Breakdown>;

/// M is the product of the block ILU0 factors.
SolutionOrBreakdown solve_ilu0(const PreconditionerProblem& problem, Precision precision);

/// M = (D + L) D^-1 (D + U), where D(i) = A(i,i) - sum of A(i,j) D(j)^-1 A(j,i) over j < i.
SolutionOrBreakdown solve_dilu(const PreconditionerProblem& problem, Precision precision);

/// M = (D + L) D^-1 (D + U), for the block diagonal D of A. A triangular A is its own M.
SolutionOrBreakdown solve_lu_sgs(const PreconditionerProblem& problem, Precision precision);

/// M is the block diagonal of A.
SolutionOrBreakdown solve_jacobi(const PreconditionerProblem& problem, Precision precision);

/// The inverses of the diagonal blocks, one after another and row-major.
SolutionOrBreakdown invert_diagonal(const BlockMatrix& a, Precision precision);

/// M is A, which is block tridiagonal. The bounds hold for elimination in any order, and there are
/// none if some order may need pivoting.
std::optional<Solution> solve_block_tridiagonal(const PreconditionerProblem& problem,
                                                Precision precision);

/// The real problem, with blocks twice as large, whose solution is that of a complex one, in pairs.
PreconditionerProblem real_form(const BlockMatrixOf<Complex>& a, const std::vector<Complex>& rhs,
                                double relaxation);

/// Gives both parts of each element the sum of their bounds.
Solution with_complex_bounds(Solution of_real_form);

}  // namespace warpcheck::reference
