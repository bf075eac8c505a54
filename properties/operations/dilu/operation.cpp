#include "operations/preconditioner/operation.hpp"
#include "operations/dilu/problem.hpp"

namespace warpcheck {

const Operation& dilu_operation() {
  static const PreconditionerOperation operation("dilu", "DILU", std::make_shared<DiluProblem>());
  return operation;
}

}  // namespace warpcheck
