// From a recipe to the problem of a preconditioner.
#pragma once

#include "operations/preconditioner/problem.hpp"

namespace warpcheck::preconditioner_recipe {

/// "pattern". Only a triangle in the graph updates a block off the diagonal, and only a missing one
/// has fill to drop.
enum Pattern : int64_t {
  diagonal,
  /// Block tridiagonal: as many levels as rows.
  chain,
  dense,
  /// The five-point stencil: fill, and no triangle.
  grid,
  /// The same with one diagonal in each cell: both.
  triangles,
  /// About "length" blocks a row, anywhere, not symmetric.
  scattered,
  lower_only,
  upper_only,
  /// A chain, and one row and column of "length" blocks.
  long_row,
  /// Three levels, each a third of the rows.
  wide,
  /// The first two rows and the last two are long, with gaps. The others have up to "length"
  /// blocks.
  hubs,
  /// Symmetric, with edges only between odd and even rows: no triangle, however long the rows.
  red_black,
};

/// "data". All are dominant by rows before they are scaled or exchanged.
enum Data : int64_t {
  mixed_signs,
  m_matrix,
  /// By block rows.
  scaled,
  with_zeros,
  /// Each equation and each unknown of a block has units of its own, as density and energy have.
  graded,
  /// The rows of each block row are shuffled, which leaves little or nothing on the diagonal.
  exchanged,
};

/// "fault", in the block row "fault_row", and in "second_fault_row" if that is given.
enum Fault : int64_t {
  no_fault,
  missing_diagonal,
  /// A diagonal block with a column of zeros.
  singular_block,
  /// A regular diagonal block that the elimination makes zero.
  cancelled_block,
};

/// Also reads "n_var", "rows", "relaxed", "in_place", the scaling and the layout.
void expand(const Contract& contract, const Recipe& recipe, Random& random,
            PreconditionerProblem& problem);

int64_t work(const Contract& contract, const Recipe& recipe);

std::vector<Recipe> sweep(const Contract& contract);

}  // namespace warpcheck::preconditioner_recipe
