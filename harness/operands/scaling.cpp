#include "operands/scaling.hpp"

#include <algorithm>
#include <cmath>

namespace warpcheck {
namespace {

void include(const Problem& problem, const std::vector<const Operand*>& arrays, Magnitudes& found) {
  for (const Operand* const array : arrays) {
    const Vector& elements = problem[array->name];
    const Indices corners = problem.corners(*array);
    for (int64_t i = 0; i < std::ssize(elements); ++i) {
      if (!std::ranges::binary_search(corners, i)) found.include(elements[i]);
    }
  }
}

/// The exponents that put every entry a factor of two inside the range. There may be none.
Range fitting_exponents(const Problem& problem, const std::vector<const Operand*>& arrays,
                        Magnitudes range) {
  Magnitudes found;
  include(problem, arrays, found);
  if (found.hi == 0) return {0, 0};
  const auto distance = [](double from, double to) {
    constexpr double beyond_any_double = 4'096;
    return std::clamp(std::log2(to) - std::log2(from), -beyond_any_double, beyond_any_double);
  };
  return {std::llround(std::ceil(distance(found.lo, range.lo))) + 1,
          std::llround(std::floor(distance(found.hi, range.hi))) - 1};
}

}  // namespace

std::vector<const Operand*> scalable_inputs(const Problem& problem, Part part) {
  std::vector<const Operand*> arrays;
  for (const Operand& array : problem.operation().arrays) {
    if (array.part == part && array.has("real") && !array.has("between") && problem.has(array.name))
      arrays.push_back(&array);
  }
  return arrays;
}

void scale(Problem& problem, const std::vector<const Operand*>& arrays, int64_t exponent) {
  if (exponent == 0) return;
  for (const Operand* const array : arrays) {
    const Indices corners = problem.corners(*array);
    Vector& elements = problem.edit(array->name);
    for (int64_t i = 0; i < std::ssize(elements); ++i) {
      if (!std::ranges::binary_search(corners, i))
        elements[i] = std::ldexp(elements[i], static_cast<int>(exponent));
    }
  }
}

Magnitudes magnitudes_of(const Problem& problem) {
  Magnitudes found;
  for (const Part part : {Part::matrix, Part::vectors})
    include(problem, scalable_inputs(problem, part), found);
  return found;
}

Problem scaled_into(Problem problem, Magnitudes range) {
  const std::vector<const Operand*> matrix = scalable_inputs(problem, Part::matrix);
  const Range room = fitting_exponents(problem, matrix, range);
  scale(problem, matrix, room.lo <= room.hi ? room.clamp(0) : (room.lo + room.hi) / 2);
  for (const Operand* const vector : scalable_inputs(problem, Part::vectors)) {
    const Range fitting = fitting_exponents(problem, {vector}, range);
    scale(problem, {vector}, fitting.lo <= fitting.hi ? fitting.clamp(0) : fitting.hi);
    for (double& entry : problem.edit(vector->name)) {
      if (std::abs(entry) < range.lo) entry = 0;
    }
  }
  return problem;
}

}  // namespace warpcheck
