#include "operations/preconditioner/repeated_rows.hpp"

#include "generators/matrix_edits.hpp"

namespace warpcheck {
namespace {

/// In block rows. It is prime, so an index that wraps round meets other numbers.
constexpr int64_t period = 1'009;

/// Whether the array, which has an equal share for each of `rows`, repeats.
bool is_periodic(const Vector& array, int64_t rows) {
  return std::equal(array.begin() + std::ssize(array) / rows * period, array.end(), array.begin());
}

/// Continues the first period of the array over `rows`, each with `width` entries.
template <class T>
void repeat(std::vector<T>& array, int64_t rows, int64_t width) {
  array.resize(rows * width);
  for (int64_t i = period * width; i < rows * width; ++i) array[i] = array[i - period * width];
}

bool is_long_block_diagonal(const BlockMatrix& a) {
  if (a.block_rows() <= period || a.blocks() != a.block_rows()) return false;
  for (int64_t row = 0; row < a.block_rows(); ++row) {
    if (a.row_ptr[row] != row || a.col_ind[row] != row) return false;
  }
  return true;
}

}  // namespace

void repeat_rows(PreconditionerProblem& problem) {
  BlockMatrix& a = problem.a;
  if (!is_long_block_diagonal(a)) return;
  repeat(a.values, a.block_rows(), a.block_area());
  repeat(problem.rhs, a.block_rows(), a.n_var);
}

reference::SolutionOrBreakdown solve_repeated_once(const PreconditionerProblem& problem,
                                                   reference::Precision precision) {
  const int64_t rows = problem.a.block_rows();
  if (!is_long_block_diagonal(problem.a) || !is_periodic(problem.a.values, rows) ||
      !is_periodic(problem.rhs, rows))
    return problem.solve(precision);

  const auto head = problem.copy();
  erase_rows(head->a, period, rows);
  erase_columns(head->a, period, rows);
  erase_groups(head->rhs, period, rows, head->a.n_var);
  reference::SolutionOrBreakdown outcome = head->solve(precision);
  if (auto* const solution = std::get_if<reference::Solution>(&outcome)) {
    const int64_t width = std::ssize(solution->value) / period;
    repeat(solution->value, rows, width);
    repeat(solution->bound, rows, width);
  }
  return outcome;
}

}  // namespace warpcheck
