// The preconditioners and the triangular solve, which differ only in their solution and in a few
// cases.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <warpcheck/jacobi.hpp>
#include <warpcheck/reference/preconditioner.hpp>
#include <warpcheck/triangular_solve.hpp>

#include "generators/graphs.hpp"
#include "operands/matrices.hpp"
#include "operations/numbers.hpp"
#include "operations/operations.hpp"

namespace warpcheck {
namespace {

using reference::PreconditionerProblem;
using reference::SolutionOrBreakdown;
using Solver = SolutionOrBreakdown (*)(const PreconditionerProblem&, reference::Precision);

/// Whether the array, which has an equal share for each of `rows`, repeats.
bool is_periodic(const Vector& array, int64_t rows) {
  return std::equal(array.begin() + std::ssize(array) / rows * by_graph::period, array.end(),
                    array.begin());
}

/// The rows of a giant case repeat, and only the first few need be solved.
SolutionOrBreakdown solve_repeated_once(Solver solve, PreconditionerProblem system,
                                        reference::Precision precision) {
  using by_graph::period;
  BlockMatrix& a = system.a;
  const int64_t rows = a.block_rows();
  if (!by_graph::is_long_block_diagonal(a) || !is_periodic(a.values, rows) ||
      !is_periodic(system.rhs, rows))
    return solve(system, precision);

  a.block_cols = period;
  a.row_ptr.resize(period + 1);
  a.col_ind.resize(period);
  for (Vector* const array : {&a.values, &system.rhs}) array->resize(array->size() / rows * period);
  SolutionOrBreakdown outcome = solve(system, precision);
  if (auto* const solution = std::get_if<reference::Solution>(&outcome)) {
    const int64_t width = std::ssize(solution->value) / period;
    by_graph::repeat(solution->value, rows, width);
    by_graph::repeat(solution->bound, rows, width);
  }
  return outcome;
}

Expectation expect_breakdown(const reference::Breakdown& breakdown, const Contract& contract) {
  const int64_t row = breakdown.block_row;
  const bool missing = breakdown.cause == reference::Breakdown::Cause::missing_diagonal;
  const std::string reason =
      fmt::format("block row {} has {}", row, missing ? "no diagonal block" : "a zero pivot");
  const char* const promise = missing ? "refuses_missing_diagonal" : "refuses_zero_pivot";
  if (!contract.has(promise)) {
    return Expectation::outside(fmt::format("{}, and it does not say {}()", reason, promise));
  }
  if (!breakdown.certain) return Expectation::not_judged(reason + " or not, depending on rounding");
  return {Expectation::Demand::refusal, reason, row};
}

Expectation expect(Solver solve, Problem problem, const Contract& contract) {
  const int64_t rows = problem.size("block_rows");
  problem.erase("block_cols", [&](int64_t column) { return column >= rows; });
  // The bounds are those of the summed matrix, though a subject may take its terms one by one.
  if (sum_duplicates(problem) > 2) return Expectation::not_judged("duplicate entries cancel");
  const double relaxation = problem.scalars.at("relaxation");
  const bool complex = problem.operation().complex;
  SolutionOrBreakdown solved =
      complex ? solve(real_form(matrix_of<Complex>(problem), numbers_of<Complex>(problem, "rhs"),
                                relaxation),
                      contract.precision())
              : solve_repeated_once(solve, {problem.matrix(), problem["rhs"], relaxation},
                                    contract.precision());
  auto* const solution = std::get_if<reference::Solution>(&solved);
  if (solution == nullptr)
    return expect_breakdown(std::get<reference::Breakdown>(solved), contract);
  return {.solution = complex ? with_complex_bounds(std::move(*solution)) : std::move(*solution)};
}

/// Column j of every inverse at once is the solution for the j-th unit vector in every block.
Expectation expect_complex_inverses(Problem problem, const Contract& contract) {
  const int64_t n = problem.size("n_var");
  const int64_t rows = problem.size("block_rows") * n;
  Expectation inverses;
  auto& [value, bound, pivots] = inverses.solution;
  value.resize(2 * rows * n);
  bound.resize(2 * rows * n);
  problem.set("rhs_imag", Vector(rows));
  for (int64_t j = 0; j < n; ++j) {
    problem.set("rhs", Vector(rows));
    for (int64_t i = j; i < rows; i += n) problem.edit("rhs")[i] = 1;
    Expectation column = expect(reference::solve_jacobi, problem, contract);
    if (column.demand != Expectation::Demand::result) return column;
    for (int64_t i = 0; i < 2 * rows; ++i) {
      value[(i / 2 * n + j) * 2 + i % 2] = column.solution.value[i];
      bound[(i / 2 * n + j) * 2 + i % 2] = column.solution.bound[i];
    }
    pivots = column.solution.pivots;
  }
  return inverses;
}

Expectation expect_jacobi(const Problem& problem, const Contract& contract) {
  if (!problem.flags.contains("writes_inverses"))
    return expect(reference::solve_jacobi, problem, contract);
  if (problem.huge()) return Expectation::outside("a huge case has no inverses to judge");
  if (problem.operation().complex) return expect_complex_inverses(problem, contract);
  const Solver invert = [](const PreconditionerProblem& system, reference::Precision precision) {
    return reference::invert_diagonal(system.a, precision);
  };
  return expect(invert, problem, contract);
}

Expectation expect_triangular(Problem problem, const Contract& contract) {
  const bool upper = problem.flags.contains("upper_triangle");
  const Problem whole = problem;
  const Vector& rows = whole["row_ind"];
  const Vector& columns = whole["col_ind"];
  if (problem.flags.contains("unit_diagonal")) {
    const int64_t side = problem.size("n_var");
    std::set<double> seen;
    for (int64_t k = 0; k < std::ssize(rows); ++k) {
      if (rows[k] != columns[k]) continue;
      const bool first = seen.insert(rows[k]).second;
      for (int64_t i = 0; i < side * side; ++i) {
        problem.edit("values")[k * side * side + i] = first && i % (side + 1) == 0 ? 1 : 0;
        if (problem.operation().complex) problem.edit("values_imag")[k * side * side + i] = 0;
      }
    }
  }
  problem.erase("blocks",
                [&](int64_t k) { return upper ? columns[k] < rows[k] : columns[k] > rows[k]; });
  return expect(reference::solve_lu_sgs, std::move(problem), contract);
}

template <class Arguments = PreconditionerArguments<double, int>>
std::shared_ptr<Operation> preconditioner(const char* name, Solver solve,
                                          Additions additions = {}) {
  auto operation = operation_of<Arguments>(name, std::move(additions));
  operation->expect = std::bind_front(expect, solve);
  operation->widest_call = "pivots_in_blocks";
  operation->filler = {"leading_rows", {"block_rows", "block_cols"}};
  return operation;
}

/// An elimination matches the columns of two rows, and kernels do that in another way once a row is
/// longer than a warp or a mask. Each size up to 8 may have its own code, and so may the rest.
void add_overlapping_rows(const Contract& contract, std::vector<Recipe>& recipes) {
  for (const int64_t n_var : contract.block_sizes()) {
    for (const auto& [rows, length] : {std::pair{56, 7}, {72, 3}}) {
      recipes.push_back(
          {{{"n_var", n_var}, {"pattern", by_graph::hubs}, {"rows", rows}, {"length", length}}});
    }
    // Nearly dense, so that every row has many updates.
    recipes.push_back(
        {{{"n_var", n_var}, {"pattern", by_graph::scattered}, {"rows", 14}, {"length", 16}}});
    if (n_var > 8) break;
  }
}

/// Kernels for large blocks give each a warp or a thread block, so they need more than a few.
void add_many_large_blocks(const Contract& contract, std::vector<Recipe>& recipes) {
  for (const int64_t n_var : contract.block_sizes()) {
    if (n_var <= 8 || (n_var % 8 > 1 && n_var != contract.limit("block_sizes").hi)) continue;
    recipes.push_back(
        {{{"n_var", n_var}, {"pattern", by_graph::diagonal}, {"rows", 1'024 / n_var / n_var + 9}}});
  }
}

/// More rows that each wait for the one before than a thread block, or a small card, has threads.
void add_long_chains(const Contract& contract, std::vector<Recipe>& recipes) {
  const int64_t n_var = contract.block_sizes()[0];
  const int64_t rows = n_var == 1 ? 2'100 : 1'100 / n_var;
  recipes.push_back(with_options({{{"n_var", n_var},
                                   {"pattern", by_graph::chain},
                                   {"rows", rows},
                                   {"data", by_graph::m_matrix}}}));
}

/// Lets a diagonal of ones dominate, while the stored one stays what it is.
void suit_unit_diagonal(Problem& problem, Part part, const Recipe&, const Contract& contract,
                        Random&) {
  if (!contract.has("unit_diagonal") || part == Part::vectors) return;
  const int64_t side = problem.size("n_var");
  const Vector& rows = problem["row_ind"];
  const Vector& columns = problem["col_ind"];
  Vector& values = problem.edit("values");
  Vector sums(problem.size("block_rows") * side);
  for (const bool scaling : {false, true}) {
    for (int64_t i = 0; i < std::ssize(values); ++i) {
      const int64_t block = i / (side * side);
      double& sum = sums[position(rows[block]) * side + i / side % side];
      if (rows[block] == columns[block] || values[i] == 0) continue;
      scaling ? values[i] *= 0.9 / sum : sum += std::abs(values[i]);
    }
  }
}

}  // namespace

Operations preconditioner_operations() {
  using namespace reference;
  constexpr int64_t most_work = 300'000;
  const auto jacobi = preconditioner<JacobiArguments<double, int>>(
      "jacobi", solve_jacobi, {.cases = add_many_large_blocks});
  jacobi->independent = "block_rows";
  jacobi->expect = expect_jacobi;
  const auto triangular = preconditioner<TriangularSolveArguments<double, int>>(
      "triangular_solve", solve_lu_sgs,
      {.cases = add_long_chains, .finish = suit_unit_diagonal, .most_work = most_work});
  triangular->expect = expect_triangular;
  return {
      preconditioner("ilu0", solve_ilu0, {.cases = add_overlapping_rows}),
      preconditioner("dilu", solve_dilu),
      preconditioner("lu_sgs", solve_lu_sgs, {.cases = add_long_chains, .most_work = most_work}),
      jacobi, triangular};
}

}  // namespace warpcheck
