// What the sweeps share.
#pragma once

#include "model/operation.hpp"

namespace warpcheck {

/// The block sizes as a dimension: all of them up to 8, and a few beyond.
Dimension block_size_dimension(const std::string& name, const Contract& contract);

/// The size that a recipe gets if it names none: 3, or the nearest that the contract has.
int64_t usual_block_size(const Contract& contract);

/// The "n_var" and "rows" of matrices that are large in two ways at once: more block rows than a
/// grid's second dimension counts, at each of the eight smallest block sizes, and more than 2^20 at
/// the smallest. `row_length` is the fewest blocks that a row stores.
std::vector<Recipe> long_grids(const Contract& contract, int64_t row_length);

/// Adds the recipe with vectors of zeros, and with the matrix and the vectors each scaled down and
/// up by 2^exponent. Both are scaled at once too, so that the result stays near 1: alike for a
/// solver, and against each other for a product.
enum class Scaling { of_solver, of_product };
void add_extremes(const Recipe& plain, int exponent, Scaling scaling, std::vector<Recipe>& recipes);

/// Does what such a recipe asks.
void scale_as_asked(const Recipe& recipe, Problem& problem);

/// Makes one entry of the later half an eighth larger, which leaves a dominant matrix regular.
void nudge(Vector& entries, Random& random);

}  // namespace warpcheck
