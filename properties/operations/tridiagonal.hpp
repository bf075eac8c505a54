// The cases of batched tridiagonal solves.
#pragma once

#include <warpcheck/reference/tridiagonal.hpp>

#include "model/operation.hpp"

namespace warpcheck::tridiagonal_recipe {

/// "matrix". In a strongly dominant one, far equations hardly touch each other, which hides a
/// missing last step of a reduction; the next three reach far.
enum Matrix : int64_t {
  dominant,
  barely_dominant,
  poisson,
  /// Reaches as far as Poisson's with a condition of about n, not n^2, so floats can be judged too.
  upwind,
  badly_scaled,
  /// Some of the off-diagonals are zero, and some right-hand sides.
  decoupled,
  /// The first system is dominant, and each other of any family that the contract covers.
  mixed,
  /// Dominant, but for a column of zeros somewhere in the system "singular_system".
  one_singular,
  /// Well conditioned, but with rows exchanged here and there, and so with few good pivots.
  shuffled,
  /// Indefinite. Of those that need pivoting, it alone reaches from end to end of a long system.
  helmholtz,
  /// LAPACK's types 1 to 12 follow this value. All but the first need pivoting.
  lapack = 100,
};

/// "corners".
enum Corners : int64_t { zero_corners, finite_corners, nan_corners };

/// The corners, lower[0] and upper[n-1] of each system, hold what the subject finds there.
reference::TridiagonalProblem systems_of(const Problem& problem);

/// Sets the right-hand side for which x is the solution.
void aim_at(Problem& problem, const Vector& x);

/// Gives a problem of any sizes the recipe's "matrix", with corners of 0, and a right-hand side.
void draw_matrix(Problem& problem, const Recipe& recipe, const Contract& contract, Random& random);

/// Also reads "n", "batch", "padding", "in_place", the scaling and "leading_systems".
std::unique_ptr<Generator> generator(const Operation& operation);

/// The recipe's n and batch, moved into the contract.
std::pair<int64_t, int64_t> sizes_of(const Contract& contract, const Recipe& recipe);

/// The values of "matrix" that the contract covers.
std::vector<int64_t> matrices_of(const Contract& contract);

std::vector<Recipe> sweep(const Contract& contract);

}  // namespace warpcheck::tridiagonal_recipe
