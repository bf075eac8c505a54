// Dense arrays, as every operation draws, hands over and shrinks them.
#pragma once

#include <string>
#include <vector>

#include "model/arguments.hpp"
#include "model/random.hpp"

namespace warpcheck {

using Vector = std::vector<double>;
using Indices = std::vector<int64_t>;

Vector near_ones(int64_t size, Random& random);

/// Makes one entry of the later half an eighth larger, which leaves a dominant matrix regular.
void nudge(Vector& vector, Random& random);

/// Sets [first, last) to `value`, zeros excepted; false if that changes nothing.
bool simplify(Vector& vector, int64_t first, int64_t last, double value);

/// Removes the groups [first, last) of `width` elements. An empty vector stays empty.
void erase_groups(Vector& vector, int64_t first, int64_t last, int64_t width);

Array input_array(const std::string& name, Part part, Scalar type, const Vector& values);
/// Poisoned.
Array output_array(const std::string& name, Scalar type, int64_t size);

/// Adds "rhs" and "x", as one array if `in_place`, behind `leading` zeros.
void add_rhs_and_x(Arguments& arguments, Array rhs, bool in_place, int64_t leading);

/// Filler of `count` equal elements.
Filler filler_of(Scalar type, double value, int64_t count);

}  // namespace warpcheck
