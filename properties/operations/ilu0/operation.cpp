#include "operations/common/preconditioner_operation.hpp"
#include "operations/ilu0/problem.hpp"

namespace warpcheck {

const Operation& ilu0_operation() {
  static const PreconditionerOperation operation("ilu0", "ILU0", std::make_shared<Ilu0Problem>());
  return operation;
}

}  // namespace warpcheck
