#pragma once

#include <warpcheck/reference/spmv.hpp>

#include "generators/stored_matrix.hpp"
#include "model/problem.hpp"

namespace warpcheck {

/// `y` is the old y, and is empty when beta is 0.
class SpmvProblem final : public Problem, public reference::SpmvProblem {
 public:
  BlockLayout layout;

  static ProblemPtr read(FieldReader& fields);

  ProblemPtr fitted(const Contract& contract) const override;
  Expectation expect(const Contract& contract) const override;
  Arguments arguments(const Contract& contract) const override;
  std::vector<InvalidArgument> invalid_arguments() const override;
  std::optional<Finding> diagnose(const Contract& contract, const reference::Solution& solution,
                                  const Vector& output, const Probe& probe) const override;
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

  int64_t y_size() const { return a.block_rows() * a.n_var; }
  int64_t x_size() const { return a.block_cols * a.n_eqn; }

 private:
  bool reduce(int axis, int64_t first, int64_t last);
  bool clear_unused_x();
};

}  // namespace warpcheck
