#pragma once

#include "operations/preconditioner/problem.hpp"

namespace warpcheck {

class DiluProblem final : public PreconditionerProblem {
 public:
  std::shared_ptr<PreconditionerProblem> copy() const override {
    return std::make_shared<DiluProblem>(*this);
  }

  reference::SolutionOrBreakdown solve(reference::Precision precision) const override {
    return reference::solve_dilu(*this, precision);
  }
};

}  // namespace warpcheck
