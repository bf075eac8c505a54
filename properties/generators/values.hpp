// The elements of arrays, and scalars, drawn within what their declaration says.
#pragma once

#include "model/operation.hpp"

namespace warpcheck {

/// "data", unless the first matrix is drawn as a graph.
enum Data : int64_t {
  /// Nonzero, and small enough for the result to be exact, so that no term can hide. For doubles,
  /// too large for that in a float.
  integers,
  reals,
  /// Rows and columns of very different sizes.
  scaled,
  with_zeros,
};

inline Dimension data_dimension() { return {"data", {integers, reals, scaled, with_zeros}}; }

/// "indices": how the elements of an array of positions follow each other. The last position is
/// among them, but for `inner`, which leaves out both ends.
enum Positions : int64_t { scattered_positions, rising, falling, crowded, inner };

/// The value of a scalar's dimension is 0, 1, -1, or this for any other.
inline constexpr int64_t other_factor = 2;

double draw_scalar(const Operand& scalar, int64_t choice, int64_t data, Random& random);

/// Reads "indices".
Vector draw_array(const Problem& problem, const Operand& array, int64_t data, const Recipe& recipe,
                  const Contract& contract, Random& random);

/// Gives each row of the first matrix, and the other vectors, a size of their own. For doubles, far
/// past the range of a float.
void scale_apart(Problem& problem, const Contract& contract, Random& random);

/// Makes an array of reals meet what its declaration says, or that of its matrix.
void constrain(Problem& problem, const Operand& array, Random& random);

}  // namespace warpcheck
