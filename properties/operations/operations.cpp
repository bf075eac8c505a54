#include "operations/operations.hpp"

#include "operands/reductions.hpp"

namespace warpcheck {

std::shared_ptr<Operation> operation_of(std::string name, std::vector<Operand> operands,
                                        Additions additions) {
  auto operation = std::make_shared<Operation>(std::move(name), std::move(operands));
  operation->generator = operand_generator(*operation, std::move(additions));
  operation->reductions = all_reductions(*operation);
  for (const Operand& size : operation->sizes) {
    if (size.kind == OperandKind::batch) operation->independent = size.name;
  }
  return operation;
}

OperationPtr declared_operation(std::string name, std::vector<Operand> operands) {
  return operation_of(std::move(name), std::move(operands));
}

const Operations& built_in_operations() {
  static const Operations all = [] {
    Operations operations = {tridiagonal_operation()};
    for (const Operations& family : {product_operations(), preconditioner_operations(),
                                     Operations{block_tridiagonal_operation()}, vector_operations(),
                                     sparse_result_operations()}) {
      for (const OperationPtr& real : family)
        operations.insert(operations.end(), {real, complex_operation(real)});
    }
    return operations;
  }();
  return all;
}

}  // namespace warpcheck
