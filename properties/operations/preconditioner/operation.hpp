#pragma once

#include <utility>

#include "operations/preconditioner/problem.hpp"

namespace warpcheck {

/// An operation x = relaxation M^-1 rhs, for some M that is made from a block matrix.
class PreconditionerOperation : public Operation {
 public:
  /// `title` is the name in a sentence. Every problem begins as a copy of `blank`.
  PreconditionerOperation(const char* name, const char* title,
                          std::shared_ptr<const PreconditionerProblem> blank)
      : name_(name), title_(title), blank_(std::move(blank)) {}

  std::string name() const override { return name_; }
  std::vector<std::string> arrays() const override;
  std::vector<Features> widest_features() const override;
  std::vector<Dimension> dimensions(const Contract& contract) const override;
  std::vector<Recipe> sweep(const Contract& contract) const override;
  std::vector<Recipe> huge_sweep(const Contract& contract) const override;
  int64_t work(const Contract& contract, const Recipe& recipe) const override;
  ProblemPtr expand(const Contract& contract, const Recipe& recipe, Random& random) const override;
  std::vector<Recipe> with_smaller_blocks(const Contract& contract, const Recipe& recipe,
                                          const Extents& failing) const override;
  std::string describe_map(const Contract& contract,
                           const std::vector<Sample>& samples) const override;
  ProblemPtr read(FieldReader& fields) const override;
  ProblemPtr from_matrix(const Contract& contract, const BlockMatrix& matrix,
                         const std::optional<Vector>& rhs, Random& random,
                         std::string& why_not) const override;

 private:
  std::string name_;
  std::string title_;
  std::shared_ptr<const PreconditionerProblem> blank_;
};

}  // namespace warpcheck
