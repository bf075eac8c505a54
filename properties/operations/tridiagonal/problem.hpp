#pragma once

#include <warpcheck/reference/tridiagonal.hpp>

#include "generators/vectors.hpp"
#include "model/problem.hpp"

namespace warpcheck {

/// The corners, lower[0] and upper[n-1] of each system, hold what the subject finds there.
class TridiagonalProblem final : public Problem, public reference::TridiagonalProblem {
 public:
  /// Elements between one system and the next.
  int64_t padding = 0;
  bool in_place = false;
  /// Filler: identity systems that come first.
  int64_t leading_systems = 0;

  static ProblemPtr read(FieldReader& fields);

  ProblemPtr fitted(const Contract& contract) const override;
  Expectation expect(const Contract& contract) const override;
  int64_t system_size() const override { return n; }
  Arguments arguments(const Contract& contract) const override;
  std::vector<InvalidArgument> invalid_arguments() const override;
  std::optional<std::string> mismatch(const Contract& contract, const reference::Solution& solution,
                                      const std::string& name, const Vector& output) const override;
  ProblemPtr varied(const Contract& contract, Part part, Random& random) const override;
  ProblemPtr perturbed(Random& random) const override;
  ProblemPtr scaled_into(Magnitudes range) const override;
  Indices axes() const override;
  ProblemPtr reduced(int axis, int64_t first, int64_t last) const override;
  int64_t work() const override { return 5 * n * batch; }
  bool huge() const override { return leading_systems > 0; }
  std::string describe(const Contract& contract) const override;
  void write(FieldWriter& fields) const override;
  Extents extents() const override { return {"n", n}; }
  Operands operands() const override;

  void set_corners(double value);
  /// Sets the right-hand side for which x is the solution.
  void aim_at(const Vector& x);

 private:
  bool has_corners() const;
  bool has_zero_column() const;
  long double amplification(int64_t first) const;
  std::optional<std::string> gross_residual(const Contract& contract,
                                            const reference::Solution& solution,
                                            const Vector& output) const;
  bool reduce(int axis, int64_t first, int64_t last);
  void erase_equations(int64_t first, int64_t last);
  bool use_model_equations(int64_t first, int64_t last, bool keeps_sign);
};

}  // namespace warpcheck
