// The numbers of a matrix that is drawn as a graph.

#include <algorithm>
#include <cmath>
#include <span>

#include "generators/graphs.hpp"

namespace warpcheck::by_graph {
namespace {

std::span<double> row_of(BlockMatrix& a, int64_t block, int64_t i) {
  return std::span(a.values).subspan((block * a.n_var + i) * a.n_var, a.n_var);
}

void scale_equation(System& system, int64_t row, int64_t i, double factor) {
  BlockMatrix& a = system.a;
  for (int64_t block = a.row_ptr[row]; block < a.row_ptr[row + 1]; ++block) {
    for (double& entry : row_of(a, block, i)) entry *= factor;
  }
  for (Vector* const side : system.sides) (*side)[row * a.n_var + i] *= factor;
}

/// By block rows, so that exchanging rows inside a block stays harmless.
void scale_block_rows(System& system, const Contract& contract, Random& random) {
  const double x_size = random.power_of_two(contract.spread(30, 80));
  for (Vector* const side : system.sides) {
    for (double& entry : *side) entry *= x_size;
  }
  const int spread = contract.spread(8, 50);
  for (int64_t row = 0; row < system.a.block_rows(); ++row) {
    const double factor = random.power_of_two(spread);
    for (int64_t i = 0; i < system.a.n_var; ++i) scale_equation(system, row, i, factor);
  }
}

/// Neither a norm nor a step of the block's largest entry leaves anything of far smaller ones.
void grade(System& system, const Contract& contract, Random& random) {
  const int spread = contract.storage_step      ? 0
                     : contract.has("normwise") ? contract.spread(1, 6) / 2
                                                : contract.spread(10, 24) / 2;
  BlockMatrix& a = system.a;
  for (int64_t i = 0; i < a.n_var; ++i) {
    const double of_equation = random.power_of_two(spread);
    for (int64_t row = 0; row < a.block_rows(); ++row) scale_equation(system, row, i, of_equation);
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

void plant(Problem& problem, int64_t fault, double faulty_row) {
  const Operand& a = problem.operation().matrices[0];
  const Vector rows = problem[a.field("row_ind")];
  const Vector columns = problem[a.field("col_ind")];
  if (fault == missing_diagonal) {
    problem.erase(a.field("blocks"),
                  [&](int64_t k) { return rows[k] == faulty_row && columns[k] == faulty_row; });
    return;
  }
  const int64_t side = problem.size(a["n_var"]);
  Vector& values = problem.edit(a.field("values"));
  for (int64_t k = 0; k < std::ssize(values); ++k) {
    const double row = rows[k / (side * side)];
    const double column = columns[k / (side * side)];
    if (fault == singular_block) {
      if (column == faulty_row && k % side == (position(faulty_row) + side - 1) % side)
        values[k] = 0;
    } else if (row == faulty_row || row == faulty_row - 1) {
      // These two rows and columns become [[2I, 2I], [2I, 2I]], cut off from those before.
      values[k] = column >= faulty_row - 1 && k % (side * side) % (side + 1) == 0 ? 2 : 0;
    }
  }
}

}  // namespace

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

void draw_system(System& system, int64_t data, const Contract& contract, Random& random) {
  BlockMatrix& a = system.a;
  a.values = random.near_ones(a.blocks() * a.block_area());
  // A wrong choice of pivot meets a zero, or costs many digits.
  const Vector shares = {1, 0, std::ldexp(1, -contract.spread(16, 36))};
  for (double& value : a.values) {
    if (data == m_matrix) value = -std::abs(value);
    if (data == with_zeros && random.one_in(2)) value = 0;
    if (data == exchanged) value *= random.pick(shares);
  }
  make_dominant(a, data == m_matrix, random);

  for (Vector* const side : system.sides) {
    *side = random.near_ones(a.block_rows() * a.n_var);
    const bool all_zero = data == with_zeros && random.one_in(8);
    for (double& entry : *side) {
      if (all_zero || (data == with_zeros && random.one_in(2))) entry = 0;
    }
  }
  if (data == scaled) scale_block_rows(system, contract, random);
  if (data == graded) grade(system, contract, random);
  if (data == exchanged) exchange_rows(a, random);
}

void draw_data(Problem& problem, const Recipe& recipe, const Contract& contract, Random& random) {
  const Operand& matrix = problem.operation().matrices[0];
  System system{problem.matrix(matrix.name)};
  for (const Operand& array : problem.operation().arrays) {
    if (array.kind == OperandKind::output || !array.has("real")) continue;
    if (array.extents == std::vector{matrix["rows"], matrix["n_var"]})
      system.sides.push_back(&problem.edit(array.name));
  }
  BlockMatrix& a = system.a;
  draw_system(system, recipe.get("data", mixed_signs), contract, random);
  if (recipe.use == Recipe::Use::giant && is_long_block_diagonal(a)) {
    repeat(a.values, a.block_rows(), a.block_area());
    for (Vector* const side : system.sides) repeat(*side, a.block_rows(), a.n_var);
  }
  problem.set(matrix.field("values"), std::move(a.values));
}

void plant_faults(Problem& problem, const Recipe& recipe) {
  for (const char* const which : {"fault_row", "second_fault_row"}) {
    if (recipe.values.contains(which))
      plant(problem, recipe.get("fault", no_fault), static_cast<double>(recipe.get(which, 0)));
  }
}

}  // namespace warpcheck::by_graph
