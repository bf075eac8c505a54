// Very small and very large data. Scaling is by powers of two, which changes no digit.
#pragma once

#include "model/operation.hpp"

namespace warpcheck {

/// The inputs of that part whose numbers may have any size.
std::vector<const Operand*> scalable_inputs(const Problem& problem, Part part);

/// Multiplies them by 2^exponent. Corners are no part of a matrix, and stay as they are.
void scale(Problem& problem, const std::vector<const Operand*>& arrays, int64_t exponent);

/// Of the matrix and the vectors.
Magnitudes magnitudes_of(const Problem& problem);

/// Scales into the range, with room for pivots and small updates, and no further than that needs.
/// A matrix that does not fit is centred. A vector loses its smallest entries.
Problem scaled_into(Problem problem, Magnitudes range);

}  // namespace warpcheck
