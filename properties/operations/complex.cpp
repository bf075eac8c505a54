// The complex form of an operation. Its cases are the real ones, with imaginary parts added.

#include <algorithm>
#include <bit>
#include <cmath>

#include "operands/matrices.hpp"
#include "operands/reductions.hpp"
#include "operations/numbers.hpp"
#include "operations/operations.hpp"

namespace warpcheck {
namespace {

/// Zeros stay zero, and integers integers.
Complex with_phase(double value, Random& random) {
  const double factor =
      value == std::trunc(value) ? random.pick(Vector{-2, -1, 1, 2}) : random.near_one();
  return {value, value * factor};
}

/// A pivot grows, and the rest shrinks by more than the real form of the problem adds.
Complex with_dominance_kept(double value, bool is_pivot, Random& random) {
  const double size = is_pivot ? value : value / 2;
  const double other = size * random.real(0.25, 1) * random.sign();
  return random.one_in(2) ? Complex{size, other} : Complex{other, size};
}

/// Code that looks at one part alone, to test for zero or to scale, shows only where that part is
/// 0. So `lot` 0 makes a number imaginary, and 1 real. The larger part is kept.
Complex on_axis(Complex z, int64_t lot) {
  const double larger = std::abs(z.real()) > std::abs(z.imag()) ? z.real() : z.imag();
  return lot == 0 ? Complex{0, larger} : lot == 1 ? Complex{larger, 0} : z;
}

/// The phase follows from the value, so that the halves of a duplicate entry stay alike.
void add_imaginary_arrays(Problem& problem, Part first, Random& random) {
  const Operation& operation = problem.operation();
  const auto dominates = [](const Operand& operand) { return operand.is_drawn_dominant(); };
  const bool solves = std::ranges::any_of(operation.declared, dominates);
  for (const Operand& twin : operation.arrays) {
    if (!twin.has("imaginary_of") || twin.part < first || !problem.has(twin["imaginary_of"]))
      continue;
    const Operand& array = operation[twin["imaginary_of"]];
    const std::uint64_t salt = random.bits();
    const int64_t lot_of_all = random.integer(0, 7);
    Vector real = problem[array.name];
    Vector imaginary(real.size());
    for (int64_t i = 0; i < std::ssize(real); ++i) {
      Random own(salt ^ std::bit_cast<std::uint64_t>(real[i]));
      Complex z = solves && array.part == Part::matrix
                      ? with_dominance_kept(real[i], is_pivot(problem, array, i), own)
                      : with_phase(real[i], own);
      z = on_axis(z, lot_of_all < 2 ? lot_of_all : own.integer(0, 5));
      real[i] = z.real();
      imaginary[i] = z.imag();
    }
    problem.set(array.name, std::move(real));
    problem.set(twin.name, std::move(imaginary));
  }
}

/// 0, 1 and -1 stay real. Another may get one of them as its real part, which a shortcut must not
/// mistake for the whole.
void add_imaginary_scalars(Problem& problem, Random& random) {
  for (const Operand& twin : problem.operation().scalars) {
    if (!twin.has("imaginary_of")) continue;
    double& real = problem.scalars.at(twin["imaginary_of"]);
    if (real == 0 || std::abs(real) == 1) continue;
    problem.scalars[twin.name] = with_phase(real, random).imag();
    real = random.pick(Vector{real, real, 0, 1});
  }
}

class ComplexGenerator final : public Generator {
 public:
  ComplexGenerator(OperationPtr real, const Operation& complex)
      : real_(std::move(real)), complex_(complex) {}

 private:
  const Generator& real() const { return *real_->generator; }

  std::vector<Dimension> dimensions(const Contract& contract) const override {
    return real().dimensions(contract);
  }

  /// Complex products take twice the exponent, and the real form of a block is four times as large.
  std::vector<Recipe> sweep(const Contract& contract) const override {
    std::vector<Recipe> recipes = real().sweep(contract);
    std::erase_if(recipes, [](const Recipe& recipe) {
      return recipe.use == Recipe::Use::giant && recipe.get("n_var", 1) > 1;
    });
    for (Recipe& recipe : recipes) {
      if (recipe.get("matrix_exponent", 0) == 0) continue;
      recipe.values["matrix_exponent"] /= 2;
      recipe.values["vector_exponent"] /= 2;
    }
    return recipes;
  }

  std::vector<Recipe> huge_sweep(const Contract&) const override { return {}; }

  int64_t work(const Contract& contract, const Recipe& recipe) const override {
    return real().work(contract, recipe);
  }

  Problem draw(const Contract& contract, const Recipe& recipe, Random& random) const override {
    Problem problem = real().draw(contract, recipe, random).as(complex_);
    add_imaginary_arrays(problem, Part::pattern, random);
    add_imaginary_scalars(problem, random);
    return problem;
  }

  Problem redraw(Problem problem, const Contract& contract, Part part,
                 Random& random) const override {
    problem = real().redraw(problem.as(*real_), contract, part, random).as(complex_);
    add_imaginary_arrays(problem, part, random);
    return problem;
  }

  Problem nudge(Problem problem, Random& random) const override {
    return real().nudge(problem.as(*real_), random).as(complex_);
  }

  std::string describe_map(const Contract& contract,
                           const std::vector<Sample>& samples) const override {
    return real().describe_map(contract, samples);
  }

  /// The matrix stays real.
  std::optional<Problem> from_matrix(const Contract& contract, const UserMatrix& user,
                                     Random& random, std::string& why_not) const override {
    std::optional<Problem> problem = real().from_matrix(contract, user, random, why_not);
    if (problem) problem = problem->as(complex_);
    if (problem && !user.rhs) add_imaginary_arrays(*problem, Part::vectors, random);
    return problem;
  }

  OperationPtr real_;
  const Operation& complex_;
};

}  // namespace

OperationPtr complex_operation(const OperationPtr& real) {
  const auto operation = std::make_shared<Operation>("complex_" + real->name, real->declared, true);
  operation->generator = std::make_unique<ComplexGenerator>(real, *operation);
  operation->reductions = all_reductions(*operation);
  operation->expect = real->expect;
  operation->as_matrix = real->as_matrix;
  operation->independent = real->independent;
  operation->widest_call = real->widest_call;
  return operation;
}

}  // namespace warpcheck
