#include "operations/preconditioner/values.hpp"

#include <cmath>
#include <span>

namespace warpcheck::preconditioner_recipe {
namespace {

std::span<double> row_of(BlockMatrix& a, int64_t block, int64_t i) {
  return std::span(a.values).subspan((block * a.n_var + i) * a.n_var, a.n_var);
}

/// Little more than dominance needs, so that each update still moves the result.
void make_dominant(BlockMatrix& a, bool positive, Random& random) {
  for (int64_t row = 0; row < a.block_rows(); ++row) {
    for (int64_t i = 0; i < a.n_var; ++i) {
      double sum = 0.5;
      double* pivot = nullptr;
      for (int64_t block = a.row_ptr[row]; block < a.row_ptr[row + 1]; ++block) {
        const std::span<double> entries = row_of(a, block, i);
        if (a.col_ind[block] == row) pivot = &entries[i];
        for (const double& entry : entries) sum += &entry == pivot ? 0 : std::abs(entry);
      }
      const double size = sum * random.real(1.1, 1.4);
      if (pivot != nullptr) *pivot = positive ? size : size * random.sign();
    }
  }
}

void scale_equation(PreconditionerProblem& problem, int64_t row, int64_t i, double factor) {
  BlockMatrix& a = problem.a;
  for (int64_t block = a.row_ptr[row]; block < a.row_ptr[row + 1]; ++block) {
    for (double& entry : row_of(a, block, i)) entry *= factor;
  }
  problem.rhs[row * a.n_var + i] *= factor;
}

/// By block rows, so that exchanging rows inside a block stays harmless.
void scale_block_rows(PreconditionerProblem& problem, const Contract& contract, Random& random) {
  const double x_size = random.power_of_two(contract.spread(30, 80));
  for (double& entry : problem.rhs) entry *= x_size;
  const int spread = contract.spread(8, 50);
  for (int64_t row = 0; row < problem.a.block_rows(); ++row) {
    const double factor = random.power_of_two(spread);
    for (int64_t i = 0; i < problem.a.n_var; ++i) scale_equation(problem, row, i, factor);
  }
}

/// Neither a norm nor a step of the block's largest entry leaves anything of far smaller ones.
void grade(PreconditionerProblem& problem, const Contract& contract, Random& random) {
  const int spread = contract.storage_step      ? 0
                     : contract.has("normwise") ? contract.spread(1, 6) / 2
                                                : contract.spread(10, 24) / 2;
  BlockMatrix& a = problem.a;
  for (int64_t i = 0; i < a.n_var; ++i) {
    const double of_equation = random.power_of_two(spread);
    for (int64_t row = 0; row < a.block_rows(); ++row) scale_equation(problem, row, i, of_equation);
    const double of_unknown = random.power_of_two(spread);
    for (std::size_t k = i; k < a.values.size(); k += a.n_var) a.values[k] *= of_unknown;
  }
}

/// Sattolo's shuffle, which leaves no row in its place.
void exchange_rows(BlockMatrix& a, Random& random) {
  for (int64_t row = 0; row < a.block_rows(); ++row) {
    for (int64_t i = a.n_var - 1; i > 0; --i) {
      const int64_t other = random.integer(0, i - 1);
      for (int64_t block = a.row_ptr[row]; block < a.row_ptr[row + 1]; ++block)
        std::ranges::swap_ranges(row_of(a, block, i), row_of(a, block, other));
    }
  }
}

}  // namespace

void draw_dominant(BlockMatrix& a, Random& random) {
  a.values = near_ones(a.blocks() * a.block_area(), random);
  make_dominant(a, false, random);
}

void draw_data(PreconditionerProblem& problem, int64_t data, const Contract& contract,
               Random& random) {
  BlockMatrix& a = problem.a;
  a.values = near_ones(a.blocks() * a.block_area(), random);
  // A wrong choice of pivot meets a zero, or costs many digits.
  const Vector shares = {1, 0, std::ldexp(1, -contract.spread(16, 36))};
  for (double& value : a.values) {
    if (data == m_matrix) value = -std::abs(value);
    if (data == with_zeros && random.one_in(2)) value = 0;
    if (data == exchanged) value *= random.pick(shares);
  }
  make_dominant(a, data == m_matrix, random);

  problem.rhs = near_ones(a.block_rows() * a.n_var, random);
  const bool all_zero = data == with_zeros && random.one_in(8);
  for (double& entry : problem.rhs) {
    if (all_zero || (data == with_zeros && random.one_in(2))) entry = 0;
  }
  if (data == scaled) scale_block_rows(problem, contract, random);
  if (data == graded) grade(problem, contract, random);
  if (data == exchanged) exchange_rows(a, random);
}

}  // namespace warpcheck::preconditioner_recipe
