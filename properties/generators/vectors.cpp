#include "generators/vectors.hpp"

namespace warpcheck {

Vector near_ones(int64_t size, Random& random) {
  Vector vector(size);
  for (double& entry : vector) entry = random.near_one();
  return vector;
}

void nudge(Vector& vector, Random& random) {
  const int64_t size = std::ssize(vector);
  if (size > 0) vector[random.integer(size / 2, size - 1)] *= 1.125;
}

bool simplify(Vector& vector, int64_t first, int64_t last, double value) {
  bool changed = false;
  for (int64_t i = first; i < last; ++i) {
    if (vector[i] == 0 || vector[i] == value) continue;
    vector[i] = value;
    changed = true;
  }
  return changed;
}

void erase_groups(Vector& vector, int64_t first, int64_t last, int64_t width) {
  if (!vector.empty()) vector.erase(vector.begin() + first * width, vector.begin() + last * width);
}

Array input_array(const std::string& name, Part part, Scalar type, const Vector& values) {
  return {name, type, part, Role::input, pack(type, values)};
}

Array output_array(const std::string& name, Scalar type, int64_t size) {
  return {name, type, Part::vectors, Role::output, poison(type, size)};
}

void add_rhs_and_x(Arguments& arguments, Array rhs, bool in_place, int64_t leading) {
  rhs.filler = filler_of(rhs.type, 0, leading);
  Array x = rhs;
  x.name = "x";
  if (in_place) {
    x.role = Role::input_and_output;
    x.alias = "rhs";
  } else {
    x.role = Role::output;
    x.bytes = poison(x.type, x.size());
    x.filler.tile = poison(x.type, 1);
    arguments.arrays.push_back(std::move(rhs));
  }
  arguments.arrays.push_back(std::move(x));
}

Filler filler_of(Scalar type, double value, int64_t count) {
  return {pack(type, Vector{value}), count};
}

}  // namespace warpcheck
