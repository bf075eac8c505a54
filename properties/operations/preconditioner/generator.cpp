#include "operations/preconditioner/generator.hpp"

#include <cmath>
#include <numeric>

#include "generators/block_recipes.hpp"
#include "generators/matrix_edits.hpp"
#include "generators/scaling.hpp"
#include "operations/preconditioner/repeated_rows.hpp"
#include "operations/preconditioner/values.hpp"

namespace warpcheck {
namespace preconditioner_recipe {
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

  void store(BlockMatrix& a) const {
    a.block_cols = rows();
    a.row_ptr = {0};
    a.col_ind.clear();
    for (const std::set<int64_t>& columns : columns_) {
      a.col_ind.insert(a.col_ind.end(), columns.begin(), columns.end());
      a.row_ptr.push_back(a.blocks());
    }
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

/// The faults are exact in any precision and any order of operations. They need a chain.
void plant(BlockMatrix& a, int64_t fault, int64_t faulty_row) {
  if (fault == missing_diagonal) {
    erase_blocks(a, [&](int64_t row, int64_t block) {
      return row == faulty_row && a.col_ind[block] == row;
    });
    return;
  }
  for (int64_t row = 0; row < a.block_rows(); ++row) {
    for (int64_t k = a.row_ptr[row] * a.block_area(); k < a.row_ptr[row + 1] * a.block_area();
         ++k) {
      const int64_t column = a.col_ind[k / a.block_area()];
      if (fault == singular_block) {
        const bool zeroed = k % a.n_var == (faulty_row + a.n_var - 1) % a.n_var;
        if (column == faulty_row && zeroed) a.values[k] = 0;
      } else if (row == faulty_row || row == faulty_row - 1) {
        // These two rows and columns become [[2I, 2I], [2I, 2I]], cut off from those before.
        const bool kept = column >= faulty_row - 1 && k % a.block_area() % (a.n_var + 1) == 0;
        a.values[k] = kept ? 2 : 0;
      }
    }
  }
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

void expand(const Contract& contract, const Recipe& recipe, Random& random,
            PreconditionerProblem& problem) {
  BlockMatrix& a = problem.a;
  a.n_var = a.n_eqn = recipe.get("n_var", usual_block_size(contract));
  Graph graph(rows_of(contract, recipe, a.n_var), contract);
  draw_edges(graph, recipe.get("pattern", triangles), recipe.get("length", 3), random);
  for (int64_t row = 0; row < graph.rows(); ++row) {
    for (int64_t step = 1;
         step < graph.rows() && graph.length(row) < contract.limit("row_lengths").lo; ++step) {
      graph.point(row, (row + step) % graph.rows());
    }
  }
  graph.store(a);

  draw_data(problem, recipe.get("data", mixed_signs), contract, random);
  if (recipe.use == Recipe::Use::giant) repeat_rows(problem);
  scale_as_asked(recipe, {&a.values}, {&problem.rhs});
  for (const char* const which : {"fault_row", "second_fault_row"}) {
    if (recipe.values.contains(which))
      plant(a, recipe.get("fault", no_fault), recipe.get(which, 0));
  }
  problem.relaxation = recipe.get("relaxed", 0) != 0 ? random.real(0.6, 0.95) : 1;
  problem.in_place = recipe.get("in_place", 0) != 0;
  problem.layout = lay_out(a, recipe, random);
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

}  // namespace preconditioner_recipe

/// A new pattern is the old one with its rows and columns renumbered.
ProblemPtr PreconditionerProblem::varied(const Contract& contract, Part part,
                                         Random& random) const {
  auto problem = copy();
  if (part == Part::pattern) {
    Indices renumbered(a.block_rows());
    std::iota(renumbered.begin(), renumbered.end(), 0);
    random.shuffle(renumbered.begin(), renumbered.end());
    preconditioner_recipe::Graph graph(a.block_rows(), contract);
    for (int64_t row = 0; row < a.block_rows(); ++row) {
      for (const int64_t column : columns_of(a, row))
        graph.point(renumbered[row], renumbered[column]);
    }
    graph.store(problem->a);
  }
  if (part != Part::vectors) preconditioner_recipe::draw_dominant(problem->a, random);
  if (part == Part::pattern && has_unsorted_columns(a)) shuffle_columns(problem->a, random);
  problem->rhs = near_ones(std::ssize(rhs), random);
  return problem;
}

ProblemPtr PreconditionerProblem::perturbed(Random& random) const {
  auto problem = copy();
  nudge(problem->a.values, random);
  return problem;
}

ProblemPtr PreconditionerProblem::scaled_into(Magnitudes range) const {
  auto problem = copy();
  scale_matrix_into(range, {&problem->a.values});
  scale_vector_into(range, problem->rhs);
  return problem;
}

}  // namespace warpcheck
