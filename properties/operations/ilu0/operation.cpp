#include "operations/preconditioner/operation.hpp"
#include "operations/ilu0/problem.hpp"
#include "operations/preconditioner/generator.hpp"

namespace warpcheck {
namespace {

class Ilu0 final : public PreconditionerOperation {
 public:
  Ilu0() : PreconditionerOperation("ilu0", "ILU0", std::make_shared<Ilu0Problem>()) {}

  /// An elimination matches the columns of two rows, and kernels do that in another way once a row
  /// is longer than a warp or a mask. Each size up to 8 may have its own code, and so may the rest.
  std::vector<Recipe> sweep(const Contract& contract) const override {
    std::vector<Recipe> recipes = PreconditionerOperation::sweep(contract);
    for (const int64_t n_var : contract.block_sizes()) {
      for (const auto& [rows, length] : {std::pair{56, 7}, {72, 3}}) {
        recipes.push_back({{{"n_var", n_var},
                            {"pattern", preconditioner_recipe::hubs},
                            {"rows", rows},
                            {"length", length}}});
      }
      if (n_var > 8) break;
    }
    return recipes;
  }
};

}  // namespace

const Operation& ilu0_operation() {
  static const Ilu0 operation;
  return operation;
}

}  // namespace warpcheck
