#pragma once

#include "operations/preconditioner/problem.hpp"

namespace warpcheck {

class JacobiProblem final : public PreconditionerProblem {
 public:
  /// The result is D^-1 itself, and rhs is empty.
  bool writes_inverses = false;

  std::shared_ptr<PreconditionerProblem> copy() const override {
    return std::make_shared<JacobiProblem>(*this);
  }

  reference::SolutionOrBreakdown solve(reference::Precision precision) const override;
  void read(FieldReader& fields) override;

  ProblemPtr fitted(const Contract& contract) const override;
  Expectation expect(const Contract& contract) const override;
  int64_t system_size() const override { return writes_inverses ? a.block_area() : a.n_var; }
  Arguments arguments(const Contract& contract) const override;
  std::string describe(const Contract& contract) const override;
  void write(FieldWriter& fields) const override;
};

}  // namespace warpcheck
