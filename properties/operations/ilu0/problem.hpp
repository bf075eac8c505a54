#pragma once

#include "operations/preconditioner/problem.hpp"

namespace warpcheck {

class Ilu0Problem final : public PreconditionerProblem {
 public:
  std::shared_ptr<PreconditionerProblem> copy() const override {
    return std::make_shared<Ilu0Problem>(*this);
  }

  reference::SolutionOrBreakdown solve(reference::Precision precision) const override {
    return reference::solve_ilu0(*this, precision);
  }
};

}  // namespace warpcheck
