#include <warpcheck/reference/spmv.hpp>
#include <warpcheck/spmv.hpp>

#include "operations/operations.hpp"

namespace warpcheck {

OperationPtr spmv_operation() {
  const auto operation = operation_of<SpmvArguments<double, int>>("spmv");
  operation->expect = [](const Problem& problem, const Contract& contract) {
    const reference::SpmvProblem product{problem.matrix(), problem["x"], problem["y"],
                                         problem.scalars.at("alpha"), problem.scalars.at("beta")};
    return Expectation{.solution = solve(product, contract.precision())};
  };
  operation->diagnose = diagnose_spmv;
  operation->filler = {"leading_rows", {"block_rows", "block_cols"}, {{"x", 1}}};
  return operation;
}

}  // namespace warpcheck
