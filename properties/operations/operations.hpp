// The built-in operations. Each states its operands as a user's does, in its public header, and so
// has cases and shrinking. It adds its mathematics, and whatever else it knows better.
#pragma once

#include "generators/operand_generator.hpp"
#include "model/operation.hpp"

namespace warpcheck {

using OperationPtr = std::shared_ptr<const Operation>;

/// With all that follows from its operands.
std::shared_ptr<Operation> operation_of(std::string name, std::vector<Operand> operands,
                                        Additions additions = {});

template <class Arguments>
std::shared_ptr<Operation> operation_of(std::string name, Additions additions = {}) {
  OperandList list;
  Operands operands(list);
  Arguments{}.declare(operands);
  return operation_of(std::move(name), std::move(list.operands), std::move(additions));
}

/// With the same mathematics and cases, and imaginary parts.
OperationPtr complex_operation(const OperationPtr& real);

OperationPtr tridiagonal_operation();
OperationPtr block_tridiagonal_operation();
Operations product_operations();
Operations preconditioner_operations();
Operations vector_operations();
Operations sparse_result_operations();

/// Cases in which every row has a block in the first column.
void add_long_columns(const Contract& contract, std::vector<Recipe>& recipes);

/// Follows single products through a subject, to say what became of them.
std::optional<Finding> diagnose_spmv(const Problem& problem, const reference::Solution& solution,
                                     const Vector& output, const Probe& probe);

}  // namespace warpcheck
