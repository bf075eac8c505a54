// The sizes of an operation that no matrix settles.
#pragma once

#include "model/operation.hpp"

namespace warpcheck::by_sizes {

/// The dimension that gives a size: "rows" for the lead, "n_var" and "n_eqn" for the first two
/// sides of blocks, and "size of NAME" for any other.
std::string dimension_of(const Operation& operation, const Operand& size);

/// Those that the first matrix, if there is one, does not set.
std::vector<const Operand*> free_counts(const Operation& operation);

/// Sets the sides of blocks.
void draw_sides(Problem& problem, const Contract& contract, const Recipe& recipe);

/// Sets the free counts, within the recipe's "most_work" and so that indices can be drawn.
void draw_counts(Problem& problem, const Contract& contract, const Recipe& recipe);

/// Takes each free count through the sizes at which kernels fail.
void add_counts(const Operation& operation, const Contract& contract, std::vector<Recipe>& recipes);

/// The rest of the sweep of an operation that has no matrix.
std::vector<Recipe> sweep(const Operation& operation, const Contract& contract);

}  // namespace warpcheck::by_sizes
