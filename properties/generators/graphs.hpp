// Square matrices, drawn as graphs: what a factorization or a substitution needs.
#pragma once

#include "model/operation.hpp"

namespace warpcheck::by_graph {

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

/// In block rows, of the values of a giant case. It is prime, so an index that wraps round meets
/// other numbers.
inline constexpr int64_t period = 1'009;

/// Whether a matrix has more rows than that, and only its diagonal blocks.
bool is_long_block_diagonal(const BlockMatrix& a);

/// Continues the first period of the array over `rows`, each with `width` entries.
template <class T>
void repeat(std::vector<T>& array, int64_t rows, int64_t width) {
  array.resize(rows * width);
  for (int64_t i = period * width; i < rows * width; ++i) array[i] = array[i - period * width];
}

std::vector<Dimension> dimensions(const Contract& contract);

/// With every diagonal block, and no values. Also reads "n_var", "rows" and "halo".
BlockMatrix draw(const Contract& contract, const Recipe& recipe, Random& random);

/// The same graph, with its rows and columns renumbered.
void redraw(BlockMatrix& a, const Contract& contract, Random& random);

/// Gives the entries on the diagonal little more than dominance needs, so that each update still
/// moves the result.
void make_dominant(BlockMatrix& a, bool positive, Random& random);

/// A matrix, and the vectors that have an entry for each of its equations.
struct System {
  BlockMatrix a;
  std::vector<Vector*> sides;
};

/// Draws the numbers of both.
void draw_system(System& system, int64_t data, const Contract& contract, Random& random);

/// The values of the problem's first matrix, and the vectors that lie along its rows.
void draw_data(Problem& problem, const Recipe& recipe, const Contract& contract, Random& random);

/// The faults are exact in any precision and any order of operations. They need a chain.
void plant_faults(Problem& problem, const Recipe& recipe);

int64_t work(const Contract& contract, const Recipe& recipe);

std::vector<Recipe> sweep(const Contract& contract);

}  // namespace warpcheck::by_graph
