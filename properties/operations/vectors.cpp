// dot, norm2 and axpby.

#include <algorithm>
#include <cmath>

#include <warpcheck/reference/products.hpp>
#include <warpcheck/vectors.hpp>

#include "generators/values.hpp"
#include "operands/matrices.hpp"
#include "operations/numbers.hpp"
#include "operations/operations.hpp"

namespace warpcheck {
namespace {

/// The bound of a sum grows with its nonzero terms, so a long one is also run with few of them: one
/// in each stretch of "nonzero_every", and the last seven.
void add_long_sums(const Contract&, std::vector<Recipe>& recipes) {
  for (const int64_t n :
       {1'031, 2'053, 4'099, 8'209, 16'411, 33'001, 66'003, 131'101, 263'003, 530'003}) {
    recipes.push_back(with_options({{{"rows", n}, {"nonzero_every", n / 100}}}));
    if (n < 100'000) recipes.push_back({{{"rows", n}, {"data", integers}}});
  }
  for (Recipe& recipe : recipes) {
    if (recipe.use == Recipe::Use::giant) recipe.values["nonzero_every"] = 2'000;
  }
}

/// Code that scales a norm sorts elements by their size, so each size meets its neighbours.
void add_all_magnitudes(const Contract& contract, std::vector<Recipe>& recipes) {
  add_long_sums(contract, recipes);
  const int most = contract.exponent(116, 1'010);
  for (int exponent = -most; exponent <= most; exponent += 4)
    recipes.push_back(
        {{{"rows", 2 + (exponent + most) % 7}, {"vector_exponent", exponent}, {"spread", 3}}});
  for (const int exponent : {-most, most}) {
    for (const int64_t n : {16'411, 530'003})
      recipes.push_back({{{"rows", n}, {"vector_exponent", exponent}, {"nonzero_every", n / 300}}});
  }
  // The reciprocal of a subnormal number overflows.
  const int subnormal = std::ilogb(contract.precision().smallest_normal) - 10;
  for (const int64_t n : {1, 40})
    recipes.push_back({{{"rows", n}, {"data", reals}, {"vector_exponent", subnormal}}});
  for (const int64_t n : {1, 2, 40, 300, 1'100, 9'001}) {
    for (const int exponent : {-most, most})
      recipes.push_back(with_options({{{"rows", n}, {"vector_exponent", exponent}}}));
    recipes.insert(recipes.end(), 3, {{{"rows", n}, {"spread", most}}});
  }
}

void shape_x(Problem& problem, Part, const Recipe& recipe, const Contract&, Random& random) {
  Vector& x = problem.edit("x");
  if (const auto spread = static_cast<int>(recipe.get("spread", 0))) {
    for (double& element : x) element *= random.power_of_two(spread);
  }
  const int64_t stretch = recipe.get("nonzero_every", 1);
  for (int64_t i = 0, kept = 0; stretch > 1 && i < std::ssize(x) - 7; ++i) {
    if (i > 0 && i % stretch == 0) kept = i + random.integer(0, stretch - 1);
    if (i != kept) x[i] = 0;
  }
}

/// A wide access and its remainder are code of their own, for each special pair of factors.
void add_each_remainder(const Contract&, std::vector<Recipe>& recipes) {
  for (const int64_t n : {1, 2, 3, 4, 7, 1'031})
    recipes.push_back(with_each_option({{{"rows", n}}}));
}

}  // namespace

Operations vector_operations() {
  const auto dot =
      operation_of<DotArguments<double>>("dot", {.cases = add_long_sums, .finish = shape_x});
  dot->expect =
      for_either_type([]<class V>(V, const Problem& problem, reference::Precision precision) {
        const bool conjugated = !problem.flags.contains("unconjugated");
        return Expectation{.solution = reference::dot(numbers_of<V>(problem, "x", conjugated),
                                                      numbers_of<V>(problem, "y"), precision)};
      });

  const auto norm2 = operation_of<Norm2Arguments<double>>(
      "norm2", {.cases = add_all_magnitudes, .finish = shape_x});
  norm2->expect = [](const Problem& problem, const Contract& contract) {
    return Expectation{.solution =
                           reference::norm2(with_imaginary_parts(problem, problem.operation()["x"]),
                                            contract.precision())};
  };

  const auto axpby = operation_of<AxpbyArguments<double>>("axpby", {.cases = add_each_remainder});
  axpby->expect = for_either_type([]<class V>(V, const Problem& problem,
                                              reference::Precision precision) {
    return Expectation{.solution = reference::axpby(
                           scalar_of<V>(problem, "alpha"), numbers_of<V>(problem, "x"),
                           scalar_of<V>(problem, "beta"), numbers_of<V>(problem, "y"), precision)};
  });
  return {dot, norm2, axpby};
}

}  // namespace warpcheck
