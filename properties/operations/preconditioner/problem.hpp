#pragma once

#include <warpcheck/reference/preconditioner.hpp>

#include "generators/stored_matrix.hpp"
#include "model/problem.hpp"

namespace warpcheck {

/// What the problems of ILU0, DILU and Jacobi share, which is all but their solution.
class PreconditionerProblem : public Problem, public reference::PreconditionerProblem {
 public:
  BlockLayout layout;
  bool in_place = false;

  virtual std::shared_ptr<PreconditionerProblem> copy() const = 0;
  virtual reference::SolutionOrBreakdown solve(reference::Precision precision) const = 0;
  virtual void read(FieldReader& fields);

  ProblemPtr fitted(const Contract& contract) const override;
  Expectation expect(const Contract& contract) const override;
  Arguments arguments(const Contract& contract) const override;
  std::vector<InvalidArgument> invalid_arguments() const override {
    return invalid_arguments_of(a, layout);
  }
  ProblemPtr varied(const Contract& contract, Part part, Random& random) const override;
  ProblemPtr perturbed(Random& random) const override;
  ProblemPtr scaled_into(Magnitudes range) const override;
  Indices axes() const override;
  ProblemPtr reduced(int axis, int64_t first, int64_t last) const override;
  int64_t work() const override;
  bool huge() const override { return layout.leading_rows > 0; }
  std::string describe(const Contract& contract) const override;
  void write(FieldWriter& fields) const override;
  Extents extents() const override { return extents_of(a); }
  Operands operands() const override;

 protected:
  void fit_to(const Contract& contract);

 private:
  bool reduce(int axis, int64_t first, int64_t last);
  bool simplify_values(int axis, int64_t first, int64_t last);
};

}  // namespace warpcheck
