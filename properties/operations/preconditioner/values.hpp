// The numbers of a preconditioner's problem, given its pattern.
#pragma once

#include "operations/preconditioner/generator.hpp"

namespace warpcheck::preconditioner_recipe {

/// Entries near 1 of either sign, and a diagonal that dominates them.
void draw_dominant(BlockMatrix& a, Random& random);

/// The values and the right-hand side, for a value of "data".
void draw_data(PreconditionerProblem& problem, int64_t data, const Contract& contract,
               Random& random);

}  // namespace warpcheck::preconditioner_recipe
