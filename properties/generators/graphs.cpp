#include "generators/graphs.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "generators/recipes.hpp"
#include "operands/matrices.hpp"

namespace warpcheck::by_graph {
namespace {

/// A pattern in the making, which keeps to the contract's longest row and its symmetry.
class Graph {
 public:
  Graph(int64_t rows, const Contract& contract)
      : columns_(rows),
        longest_(contract.limit("row_lengths").hi),
        symmetric_(contract.has("symmetric_pattern")) {
    for (int64_t row = 0; row < rows; ++row) columns_[row].insert(row);
  }

  int64_t rows() const { return std::ssize(columns_); }
  int64_t length(int64_t row) const { return std::ssize(columns_[row]); }

  void point(int64_t row, int64_t column) {
    if (std::min(row, column) < 0 || std::max(row, column) >= rows()) return;
    if (length(row) >= longest_ || (symmetric_ && length(column) >= longest_)) return;
    columns_[row].insert(column);
    if (symmetric_) columns_[column].insert(row);
  }

  void join(int64_t a, int64_t b) {
    point(a, b);
    point(b, a);
  }

  /// Some rows also get a few of `halo` further columns.
  BlockMatrix matrix(int64_t halo, Random& random) const {
    BlockMatrix a{rows() + halo};
    for (std::set<int64_t> columns : columns_) {
      while (halo > 0 && std::ssize(columns) < longest_ && !random.one_in(2))
        columns.insert(rows() + random.integer(0, halo - 1));
      a.col_ind.insert(a.col_ind.end(), columns.begin(), columns.end());
      a.row_ptr.push_back(a.blocks());
    }
    return a;
  }

 private:
  std::vector<std::set<int64_t>> columns_;
  int64_t longest_;
  bool symmetric_;
};

/// Each pairing of a long and a short row occurs, with any number of columns in common.
void draw_hubs(Graph& graph, int64_t length, Random& random) {
  const int64_t rows = graph.rows();
  for (const int64_t hub : {int64_t{0}, int64_t{1}, rows - 2, rows - 1}) {
    for (int64_t other = 0; other < rows; ++other) {
      if (!random.one_in(hub % 2 == 0 ? 8 : 3)) graph.point(hub, other);
      if (random.one_in(2)) graph.point(other, hub);
    }
  }
  for (int64_t row = 2; row < rows - 2; ++row) {
    for (int64_t left = random.integer(0, length); left > 0; --left) {
      graph.point(row, random.integer(row, rows - 1));
    }
  }
}

void draw_edges(Graph& graph, int64_t pattern, int64_t length, Random& random) {
  if (pattern == hubs) return draw_hubs(graph, length, random);
  const int64_t rows = graph.rows();
  const auto width = std::max<int64_t>(2, std::llround(std::sqrt(rows)));
  const int64_t third = rows / 3;
  for (int64_t row = 0; row < rows; ++row) {
    if (pattern == chain || pattern == long_row) graph.join(row, row + 1);
    for (int64_t column = 0; pattern == dense && column < row; ++column) graph.join(row, column);
    if (pattern == grid || pattern == triangles) {
      graph.join(row, row + width);
      if ((row + 1) % width != 0) graph.join(row, row + 1);
      if ((row + 1) % width != 0 && pattern == triangles) graph.join(row, row + width + 1);
    }
    for (int64_t k = 1; k < length; ++k) {
      if (pattern == scattered) graph.point(row, random.integer(0, rows - 1));
      if (pattern == red_black) graph.join(row, random.integer(0, rows / 2) * 2 + 1 - row % 2);
      if (pattern == lower_only) graph.point(row, random.integer(0, row));
      if (pattern == upper_only) graph.point(row, random.integer(row, rows - 1));
    }
    if (pattern == wide && third > 0 && row >= third && (length > 1 || random.one_in(8))) {
      graph.join(row, (row / third - 1) * third + random.integer(0, third - 1));
    }
  }
  if (pattern != long_row || rows == 0) return;
  // First, last or in between, so that the length falls in U, in L or in both.
  const int64_t hub = random.pick(Indices{0, rows / 2, rows - 1});
  for (int64_t other = 0; other < rows && graph.length(hub) < length; ++other)
    graph.join(hub, other);
}

int64_t rows_of(const Contract& contract, const Recipe& recipe, int64_t n_var) {
  const int64_t most_blocks = recipe.get("most_work", Range::unlimited) / (n_var * n_var);
  int64_t rows = std::min(recipe.get("rows", 6), std::max<int64_t>(3, most_blocks / 5));
  if (recipe.values.contains("most_work") && recipe.get("pattern", triangles) == dense) {
    rows = std::min<int64_t>(rows, 7);
  }
  return rows == 0 ? 0 : contract.nonzero_limit("sizes").clamp(rows);
}

}  // namespace

bool is_long_block_diagonal(const BlockMatrix& a) {
  if (a.block_rows() <= period || a.blocks() != a.block_rows()) return false;
  for (int64_t row = 0; row < a.block_rows(); ++row) {
    if (a.row_ptr[row] != row || a.col_ind[row] != row) return false;
  }
  return true;
}

std::vector<Dimension> dimensions(const Contract& contract) {
  std::vector<Dimension> all = {{"rows", {1, 2, 5, 12}, Range{1, 80}},
                                {"length", {2, 4}, Range{1, 9}},
                                {"pattern",
                                 {diagonal, chain, dense, grid, triangles, scattered, lower_only,
                                  upper_only, long_row, wide}},
                                {"data", {mixed_signs, m_matrix, scaled, with_zeros, graded}}};
  if (contract.has("pivots_in_blocks")) all.back().values.push_back(exchanged);
  if (contract.has("halo")) all.push_back(option("halo", {0, 1, 9}));
  return all;
}

BlockMatrix draw(const Contract& contract, const Recipe& recipe, Random& random) {
  Graph graph(rows_of(contract, recipe, recipe.get("n_var", usual_block_size(contract))), contract);
  draw_edges(graph, recipe.get("pattern", triangles), recipe.get("length", 3), random);
  for (int64_t row = 0; row < graph.rows(); ++row) {
    for (int64_t step = 1;
         step < graph.rows() && graph.length(row) < contract.limit("row_lengths").lo; ++step) {
      graph.point(row, (row + step) % graph.rows());
    }
  }
  return graph.matrix(graph.rows() > 0 ? recipe.get("halo", 0) : 0, random);
}

void redraw(BlockMatrix& a, const Contract& contract, Random& random) {
  Indices renumbered(a.block_cols);
  std::iota(renumbered.begin(), renumbered.end(), 0);
  random.shuffle(renumbered.begin(), renumbered.begin() + a.block_rows());
  Graph graph(a.block_rows(), contract);
  for (int64_t row = 0; row < a.block_rows(); ++row) {
    for (const int64_t column : columns_of(a, row))
      graph.point(renumbered[row], renumbered[column]);
  }
  a = graph.matrix(a.block_cols - a.block_rows(), random);
}

int64_t work(const Contract& contract, const Recipe& recipe) {
  const int64_t n_var = recipe.get("n_var", usual_block_size(contract));
  const int64_t rows = rows_of(contract, recipe, n_var);
  const int64_t pattern = recipe.get("pattern", triangles);
  const int64_t length = std::min(recipe.get("length", 3), rows);
  const bool drawn = pattern == scattered || pattern == lower_only || pattern == upper_only ||
                     pattern == hubs || pattern == red_black;
  const int64_t row_blocks = pattern == diagonal ? 1
                             : pattern == dense  ? rows
                                                 : std::max<int64_t>(4, drawn ? length : 0);
  // In a long row, elimination costs more than the blocks that it stores.
  const int64_t hub = pattern == long_row ? length * (length / 128) : 0;
  return (rows * row_blocks * (1 + row_blocks / 16) + hub) * n_var * n_var;
}

}  // namespace warpcheck::by_graph
