#include "operands/matrices.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace warpcheck {

BlockMatrix block_diagonal(Vector blocks, int64_t side) {
  const int64_t count = std::ssize(blocks) / (side * side);
  BlockMatrix a{count, side, side, Indices(count + 1), Indices(count), std::move(blocks)};
  std::iota(a.row_ptr.begin(), a.row_ptr.end(), 0);
  std::iota(a.col_ind.begin(), a.col_ind.end(), 0);
  return a;
}

bool has_sorted_columns(const Problem& problem, const Operand& matrix) {
  const Vector& rows = problem[matrix.field("row_ind")];
  const Vector& columns = problem[matrix.field("col_ind")];
  for (std::size_t k = 1; k < rows.size(); ++k) {
    if (rows[k] == rows[k - 1] && columns[k] < columns[k - 1]) return false;
  }
  return true;
}

bool has_symmetric_pattern(const BlockMatrix& a) {
  std::set<std::pair<int64_t, int64_t>> above;
  std::set<std::pair<int64_t, int64_t>> below;
  for (int64_t row = 0; row < a.block_rows(); ++row) {
    for (const int64_t column : columns_of(a, row)) {
      if (column > row && column < a.block_rows()) above.emplace(row, column);
      if (column < row) below.emplace(column, row);
    }
  }
  return above == below;
}

bool is_dominant(const BlockMatrix& a) {
  for (int64_t row = 0; row < a.block_rows() * a.n_var; ++row) {
    double excess = 0;
    for (int64_t block = a.row_ptr[row / a.n_var]; block < a.row_ptr[row / a.n_var + 1]; ++block) {
      for (int64_t j = 0; j < a.n_eqn; ++j) {
        const double size = std::abs(a.values[(block * a.n_var + row % a.n_var) * a.n_eqn + j]);
        excess += a.col_ind[block] * a.n_eqn + j == row ? size : -size;
      }
    }
    if (!(excess > 0)) return false;
  }
  return true;
}

bool is_pivot(const Problem& problem, const Operand& array, int64_t index) {
  const Operand& whole = array.has("of_matrix") ? problem.operation()[array["of_matrix"]] : array;
  if (!whole.is_drawn_dominant() || array.has("imaginary_of")) return false;
  const int64_t side = problem.size(array.extents.back());
  const int64_t block = index / (side * side);
  return index % (side * side) % (side + 1) == 0 &&
         (&whole == &array ||
          problem[whole.field("row_ind")][block] == problem[whole.field("col_ind")][block]);
}

double sum_duplicates(Problem& problem) {
  double cancellation = 1;
  if (!problem.set_flag("duplicate_entries", false)) return cancellation;
  for (const Operand& a : problem.operation().matrices) {
    const Vector& rows = problem[a.field("row_ind")];
    const Vector& columns = problem[a.field("col_ind")];
    std::map<std::pair<double, double>, int64_t> places;
    Indices first(rows.size());
    for (int64_t k = 0; k < std::ssize(rows); ++k)
      first[k] = places.try_emplace({rows[k], columns[k]}, k).first->second;

    for (const Operand& array : problem.operation().arrays) {
      if (array.extents[0] != a.field("blocks") || !array.has("real") || !problem.has(array.name))
        continue;
      const int64_t area = problem.step(array, 0);
      Vector& values = problem.edit(array.name);
      for (int64_t i = 0; i < std::ssize(values); ++i) {
        if (first[i / area] == i / area) continue;
        double& sum = values[first[i / area] * area + i % area];
        sum += values[i];
        if (values[i] != 0) cancellation = std::max(cancellation, std::abs(values[i] / sum));
      }
    }
    problem.erase(a.field("blocks"), [&](int64_t k) { return first[k] != k; });
  }
  return cancellation;
}

Vector with_imaginary_parts(const Problem& problem, const Operand& array) {
  if (problem.operation().width(array) == 1) return problem[array.name];
  const Vector& real = problem[array.name];
  const Vector& imaginary = problem[array.imaginary()];
  Vector pairs;
  pairs.reserve(2 * real.size());
  for (std::size_t i = 0; i < real.size(); ++i) pairs.insert(pairs.end(), {real[i], imaginary[i]});
  return pairs;
}

void reorder_rows(Problem& problem, const Operand& matrix,
                  const std::function<void(Indices::iterator, Indices::iterator)>& reorder) {
  const Indices offsets = problem.row_ptr(matrix);
  Indices blocks(offsets.back());
  std::iota(blocks.begin(), blocks.end(), 0);
  for (std::size_t row = 1; row < offsets.size(); ++row)
    reorder(blocks.begin() + offsets[row - 1], blocks.begin() + offsets[row]);
  problem.select(matrix.field("blocks"), blocks);
}

}  // namespace warpcheck
