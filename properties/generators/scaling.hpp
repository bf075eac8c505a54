// Very small and very large data. Scaling is by powers of two, which changes no digit.
#pragma once

#include <initializer_list>

#include "generators/vectors.hpp"
#include "model/operation.hpp"

namespace warpcheck {

/// Arrays that are scaled together.
using Arrays = std::initializer_list<Vector*>;

/// Adds the recipe with vectors of zeros, and with the matrix and the vectors each scaled down and
/// up by 2^exponent. Both are scaled at once too, so that the result stays near 1: alike for a
/// solver, and against each other for a product.
enum class Scaling { of_solver, of_product };
void add_extremes(const Recipe& plain, int exponent, Scaling scaling, std::vector<Recipe>& recipes);

/// Does what such a recipe asks.
void scale_as_asked(const Recipe& recipe, Arrays matrix, Arrays vectors);

/// Scales into the range, with room for pivots and small updates, and no further than that needs.
/// A matrix that does not fit is centred. A vector loses its smallest entries.
void scale_matrix_into(Magnitudes range, Arrays matrix);
void scale_vector_into(Magnitudes range, Vector& vector);

}  // namespace warpcheck
