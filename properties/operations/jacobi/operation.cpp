#include "operations/preconditioner/operation.hpp"
#include "operations/jacobi/problem.hpp"
#include "operations/preconditioner/generator.hpp"

namespace warpcheck {
namespace {

class Jacobi final : public PreconditionerOperation {
 public:
  Jacobi() : PreconditionerOperation("jacobi", "Jacobi", std::make_shared<JacobiProblem>()) {}

  std::vector<std::string> arrays() const override {
    std::vector<std::string> all = PreconditionerOperation::arrays();
    all.emplace_back("inverses");
    return all;
  }

  std::vector<Features> widest_features() const override {
    std::vector<Features> widest = PreconditionerOperation::widest_features();
    for (Features& features : widest) features.insert("writes_inverses_or_not");
    return widest;
  }

  /// Kernels for large blocks give each a warp or a thread block, so they need more than a few.
  std::vector<Recipe> sweep(const Contract& contract) const override {
    std::vector<Recipe> recipes = PreconditionerOperation::sweep(contract);
    for (const int64_t n_var : contract.block_sizes()) {
      if (n_var <= 8 || (n_var % 8 > 1 && n_var != contract.limit("block_sizes").hi)) continue;
      recipes.push_back({{{"n_var", n_var},
                          {"pattern", preconditioner_recipe::diagonal},
                          {"rows", 1'024 / n_var / n_var + 9}}});
    }
    return recipes;
  }
};

}  // namespace

const Operation& jacobi_operation() {
  static const Jacobi operation;
  return operation;
}

}  // namespace warpcheck
