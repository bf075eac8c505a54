#include "generators/recipes.hpp"

#include <algorithm>

#include "operands/scaling.hpp"

namespace warpcheck {

Dimension block_size_dimension(const std::string& name, const Contract& contract) {
  const Indices sizes = contract.block_sizes();
  Dimension dimension{.name = name, .bounded = true};
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (i < 8 || i == sizes.size() / 3 || i + 1 == sizes.size())
      dimension.values.push_back(sizes[i]);
  }
  if (contract.listed_block_sizes.empty()) dimension.wide = contract.limit("block_sizes");
  return dimension;
}

int64_t usual_block_size(const Contract& contract) {
  return std::ranges::min(contract.block_sizes(), {},
                          [](int64_t size) { return std::abs(size - 3); });
}

std::vector<Recipe> long_grids(const Contract& contract, int64_t row_length) {
  constexpr int64_t past_16_bits = (1 << 16) + 1;
  constexpr int64_t past_20_bits = (1 << 20) + 1;
  constexpr int64_t most_elements = 5'500'000;
  const auto fits = [&](int64_t size, int64_t rows) {
    return rows >= past_16_bits && contract.admits("sizes", rows) &&
           rows * size * (row_length * size + 1) <= most_elements;
  };
  std::vector<Recipe> recipes;
  const auto add = [&](int64_t size, int64_t rows) {
    recipes.push_back({{{"n_var", size}, {"rows", rows}}, Recipe::Use::giant});
  };
  Indices sizes = contract.block_sizes();
  sizes.resize(std::min<std::size_t>(sizes.size(), 8));
  for (const int64_t size : sizes) {
    // Where that many block rows are too much, that many scalar rows.
    const int64_t most = std::min(past_20_bits, contract.limit("sizes").hi);
    const Indices wanted = size == sizes[0] ? Indices{most, past_20_bits / size + 1, past_16_bits}
                                            : Indices{past_16_bits};
    const auto rows = std::ranges::find_if(wanted, [&](int64_t each) { return fits(size, each); });
    if (rows != wanted.end()) add(size, *rows);
  }
  return recipes;
}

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

void scale_as_asked(const Recipe& recipe, Problem& problem) {
  const std::vector<const Operand*> vectors = scalable_inputs(problem, Part::vectors);
  scale(problem, scalable_inputs(problem, Part::matrix), recipe.get("matrix_exponent", 0));
  scale(problem, vectors, recipe.get("vector_exponent", 0));
  for (const Operand* const vector : vectors) {
    if (recipe.get("zero_vectors", 0) != 0 && !vector->has("positive"))
      std::ranges::fill(problem.edit(vector->name), 0);
  }
}

void nudge(Vector& entries, Random& random) {
  const int64_t size = std::ssize(entries);
  if (size > 0) entries[random.integer(size / 2, size - 1)] *= 1.125;
}

}  // namespace warpcheck
