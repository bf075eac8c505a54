#include "generators/values.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "generators/graphs.hpp"
#include "operands/matrices.hpp"
#include "operands/scaling.hpp"

namespace warpcheck {
namespace {

/// Now and then at one of its ends.
double draw_between(const Operand& operand, Random& random) {
  const auto& [text, lo, hi] = operand.property("between");
  if (!operand.has("real")) {
    return static_cast<double>(operand.has("between") ? random.integer(position(lo), position(hi))
                                                      : random.integer(0, 9));
  }
  // A float must lie inside too.
  const auto inside = [](double end, double other) {
    return end == static_cast<float>(end) ? end : end + (other - end) * 0x1p-10;
  };
  const double least = inside(lo, hi);
  const double most = inside(hi, lo);
  return random.one_in(8) ? random.pick(Vector{least, most}) : random.real(least, most);
}

Vector draw_positions(int64_t count, int64_t size, int64_t order, bool distinct, Random& random) {
  const int64_t margin = order == inner ? (size - (distinct ? count : 1) + 1) / 3 : 0;
  size -= 2 * margin;
  Vector positions(distinct ? size : count);
  const int64_t first = order == crowded ? std::max<int64_t>(size - (distinct ? count : 2), 0) : 0;
  if (distinct) std::iota(positions.begin(), positions.end(), 0);
  for (std::size_t i = 0; i < positions.size() && !distinct; ++i)
    positions[i] =
        static_cast<double>(i + 1 < positions.size() ? random.integer(first, size - 1) : size - 1);
  if (distinct && count > 0) {
    random.shuffle(positions.begin() + first, positions.end() - 1);
    positions.erase(positions.begin(), positions.end() - count);
  }
  positions.resize(count);
  random.shuffle(positions.begin(), positions.end());
  if (order == rising) std::ranges::sort(positions);
  if (order == falling) std::ranges::sort(positions, std::greater());
  for (double& each : positions) each += static_cast<double>(margin);
  return positions;
}

}  // namespace

double draw_scalar(const Operand& scalar, int64_t choice, int64_t data, Random& random) {
  if (scalar.has("between") || !scalar.has("real")) return draw_between(scalar, random);
  if (choice != other_factor) return static_cast<double>(choice);
  return data == integers ? 3 * random.sign() : 2 * random.near_one();
}

Vector draw_array(const Problem& problem, const Operand& array, int64_t data, const Recipe& recipe,
                  const Contract& contract, Random& random) {
  if (array.has("into")) {
    return draw_positions(
        problem.length(array), problem.size(array["into"]),
        array.has("ascending") ? rising : recipe.get("indices", scattered_positions),
        array.has("distinct"), random);
  }
  const int64_t largest_integer = std::max(9, 1 << contract.spread(0, 15));
  const bool ranged = array.has("between") || !array.has("real");
  Vector elements(problem.length(array));
  for (double& element : elements) {
    if (ranged) {
      element = draw_between(array, random);
    } else if (data == integers) {
      element = static_cast<double>(random.integer(1, largest_integer));
      element *= random.sign();
    } else if (data != with_zeros || !random.one_in(2)) {
      element = random.near_one();
    }
  }
  if (array.has("ascending")) std::ranges::sort(elements);
  return elements;
}

void scale_apart(Problem& problem, const Contract& contract, Random& random) {
  const Operation& operation = problem.operation();
  const int spread = contract.spread(30, 200);
  const double common = random.power_of_two(spread);
  std::vector<const Operand*> along_rows;
  for (const Operand* const vector : scalable_inputs(problem, Part::vectors)) {
    if (!operation.matrices.empty() && vector->extents[0] == operation.lead) {
      along_rows.push_back(vector);
    } else {
      for (double& entry : problem.edit(vector->name)) entry *= common * random.power_of_two(4);
    }
  }
  if (operation.matrices.empty() || !operation.matrices[0].has("real")) return;

  Vector factors(problem.size(operation.lead));
  for (double& factor : factors) factor = random.power_of_two(spread);
  const Operand& a = operation.matrices[0];
  const Vector& rows = problem[a.field("row_ind")];
  Vector& values = problem.edit(a.field("values"));
  const int64_t area = problem.step(operation[a.field("values")], 0);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] *= factors[position(rows[i / area])];
  for (const Operand* const vector : along_rows) {
    Vector& entries = problem.edit(vector->name);
    const int64_t width = problem.step(*vector, 0);
    for (std::size_t i = 0; i < entries.size(); ++i) entries[i] *= factors[i / width] * common;
  }
}

void constrain(Problem& problem, const Operand& array, Random& random) {
  const Operand& whole = array.has("of_matrix") ? problem.operation()[array["of_matrix"]] : array;
  if (!array.has("real") || !problem.has(array.name)) return;
  if (array.has("positive")) {
    for (double& element : problem.edit(array.name)) element = element == 0 ? 1 : std::abs(element);
  }
  if (array.has("ascending")) std::ranges::sort(problem.edit(array.name));
  for (const int64_t corner : problem.corners(array)) problem.edit(array.name)[corner] = 0;
  if (!whole.is_drawn_dominant()) return;
  BlockMatrix a = &whole == &array
                      ? block_diagonal(problem[array.name], problem.size(array.extents.back()))
                      : problem.matrix(whole.name);
  by_graph::make_dominant(a, array.has("positive"), random);
  problem.set(array.name, std::move(a.values));
}

}  // namespace warpcheck
