#include "generators/scaling.hpp"

#include <cmath>

namespace warpcheck {
namespace {

void scale(Arrays arrays, int64_t exponent) {
  if (exponent == 0) return;
  for (Vector* const array : arrays) {
    for (double& entry : *array) entry = std::ldexp(entry, static_cast<int>(exponent));
  }
}

/// The exponents that put every entry a factor of two inside the range. There may be none.
Range fitting_exponents(Magnitudes range, Arrays arrays) {
  Magnitudes found;
  for (const Vector* const array : arrays) {
    for (const double entry : *array) found.include(entry);
  }
  if (found.hi == 0) return {0, 0};
  const auto distance = [](double from, double to) {
    constexpr double beyond_any_double = 4'096;
    return std::clamp(std::log2(to) - std::log2(from), -beyond_any_double, beyond_any_double);
  };
  return {std::llround(std::ceil(distance(found.lo, range.lo))) + 1,
          std::llround(std::floor(distance(found.hi, range.hi))) - 1};
}

}  // namespace

void add_extremes(const Recipe& plain, int exponent, Scaling scaling,
                  std::vector<Recipe>& recipes) {
  const auto add = [&](int64_t of_matrix, int64_t of_vectors) {
    recipes.emplace_back(plain).values.insert(
        {{"matrix_exponent", of_matrix}, {"vector_exponent", of_vectors}});
  };
  for (const int each : {-exponent, exponent}) {
    add(each, scaling == Scaling::of_solver ? each : -each);
    add(each, 0);
    add(0, each);
  }
  recipes.emplace_back(plain).values["zero_vectors"] = 1;
}

void scale_as_asked(const Recipe& recipe, Arrays matrix, Arrays vectors) {
  scale(matrix, recipe.get("matrix_exponent", 0));
  scale(vectors, recipe.get("vector_exponent", 0));
  if (recipe.get("zero_vectors", 0) == 0) return;
  for (Vector* const vector : vectors) std::ranges::fill(*vector, 0);
}

void scale_matrix_into(Magnitudes range, Arrays matrix) {
  const Range fitting = fitting_exponents(range, matrix);
  scale(matrix, fitting.lo <= fitting.hi ? fitting.clamp(0) : (fitting.lo + fitting.hi) / 2);
}

void scale_vector_into(Magnitudes range, Vector& vector) {
  const Range fitting = fitting_exponents(range, {&vector});
  scale({&vector}, fitting.lo <= fitting.hi ? fitting.clamp(0) : fitting.hi);
  for (double& entry : vector) {
    if (std::abs(entry) < range.lo) entry = 0;
  }
}

}  // namespace warpcheck
