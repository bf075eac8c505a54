// ILU0, DILU and Jacobi, which differ only in their solution and in a few cases.

#include <fmt/core.h>

#include <algorithm>

#include <warpcheck/jacobi.hpp>
#include <warpcheck/reference/preconditioner.hpp>

#include "generators/graphs.hpp"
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
  SolutionOrBreakdown solved = solve_repeated_once(
      solve, {problem.matrix(), problem["rhs"], problem.scalars.at("relaxation")},
      contract.precision());
  auto* const solution = std::get_if<reference::Solution>(&solved);
  return solution != nullptr ? Expectation{.solution = std::move(*solution)}
                             : expect_breakdown(std::get<reference::Breakdown>(solved), contract);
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

}  // namespace

OperationPtr ilu0_operation() {
  return preconditioner("ilu0", reference::solve_ilu0, {.cases = add_overlapping_rows});
}

OperationPtr dilu_operation() { return preconditioner("dilu", reference::solve_dilu); }

OperationPtr jacobi_operation() {
  const auto operation = preconditioner<JacobiArguments<double, int>>(
      "jacobi", reference::solve_jacobi, {.cases = add_many_large_blocks});
  operation->independent = "block_rows";
  operation->expect = [](const Problem& problem, const Contract& contract) {
    if (!problem.flags.contains("writes_inverses"))
      return expect(reference::solve_jacobi, problem, contract);
    if (problem.huge()) return Expectation::outside("a huge case has no inverses to judge");
    const Solver invert = [](const PreconditionerProblem& system, reference::Precision precision) {
      return reference::invert_diagonal(system.a, precision);
    };
    return expect(invert, problem, contract);
  };
  return operation;
}

}  // namespace warpcheck
