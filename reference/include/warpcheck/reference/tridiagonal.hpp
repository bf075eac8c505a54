#pragma once

#include <cstdint>
#include <vector>

#include <warpcheck/reference/solution.hpp>

namespace warpcheck::reference {

/// `batch` systems of n equations, one after another with no padding. Each system's lower[0] and
/// upper[n-1] lie outside its matrix, and are never read.
struct TridiagonalProblem {
  std::int64_t n = 1;
  std::int64_t batch = 1;
  std::vector<double> lower;
  std::vector<double> diag;
  std::vector<double> upper;
  std::vector<double> rhs;
};

/// True unless elimination without pivoting is stable for every system, in any order.
bool needs_pivoting(const TridiagonalProblem& problem);

/// For each system, whether partial pivoting exchanges any rows, needed or not. Where it does, a
/// solver that pivots may miss the bounds of `solve`, and only its residual can be judged.
std::vector<bool> exchanges_rows(const TridiagonalProblem& problem);

/// For each system, whether it is singular to working precision, so that a correct solver may meet
/// a pivot that is zero or has no reciprocal.
std::vector<bool> nearly_singular(const TridiagonalProblem& problem, Precision precision);

/// The bounds hold for solvers that do not pivot, and are infinite for a system that needs it.
Solution solve(const TridiagonalProblem& problem, Precision precision);

/// For each system that needs no pivoting, ||rhs - A x|| / (||A|| ||x|| + ||rhs||), with every row
/// scaled to a diagonal of 1. It is 1 for an x of zeros, however large the bounds of `solve` are,
/// and a correct solver stays far below `backward_error_limit`. It is 0 near underflow.
std::vector<long double> backward_errors(const TridiagonalProblem& problem,
                                         const std::vector<double>& x, Precision precision);
inline constexpr long double backward_error_limit = 0.5;

/// LAPACK's test for solvers that pivot, ||rhs - A x|| / (||A|| ||x|| u), for each system. A
/// correct solver stays below `residual_limit`. NaN in x gives NaN.
std::vector<long double> scaled_residuals(const TridiagonalProblem& problem,
                                          const std::vector<double>& x, Precision precision);
inline constexpr long double residual_limit = 30;

}  // namespace warpcheck::reference
