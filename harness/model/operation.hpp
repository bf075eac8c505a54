// All that the engine knows of an operation.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <warpcheck/report.hpp>

#include "model/expectation.hpp"
#include "model/random.hpp"
#include "model/recipe.hpp"

namespace warpcheck {

/// A matrix that the user has brought.
struct UserMatrix {
  BlockMatrix matrix;
  std::optional<Vector> rhs;
};

/// The cases of an operation.
class Generator {
 public:
  virtual ~Generator() = default;

  virtual std::vector<Dimension> dimensions(const Contract& contract) const = 0;
  /// In any order. What turns out to lie outside the contract is left out.
  virtual std::vector<Recipe> sweep(const Contract& contract) const = 0;
  /// Recipes past 2^31 elements.
  virtual std::vector<Recipe> huge_sweep(const Contract& contract) const = 0;
  /// About the work of the recipe's problem.
  virtual int64_t work(const Contract& contract, const Recipe& recipe) const = 0;
  /// The empty recipe gives a small problem with no empty array. A value "most_work" asks for a
  /// problem of about that work at most, whatever the other values say.
  virtual Problem draw(const Contract& contract, const Recipe& recipe, Random& random) const = 0;
  /// Equal counts, with `part` and all after it drawn anew.
  virtual Problem redraw(Problem problem, const Contract& contract, Part part,
                         Random& random) const = 0;
  /// With one value changed, in the later half of the matrix, and all else as it is.
  virtual Problem nudge(Problem problem, Random& random) const = 0;
  /// Which shapes or sizes fail, given that some do.
  virtual std::string describe_map(const Contract& contract,
                                   const std::vector<Sample>& samples) const = 0;
  /// The problem of a user's matrix, or nothing and the reason why it has none.
  virtual std::optional<Problem> from_matrix(const Contract& contract, const UserMatrix& user,
                                             Random& random, std::string& why_not) const = 0;
};

/// A way to make a problem simpler, such as rows to remove or values to make zero.
struct Reduction {
  std::function<int64_t(const Problem&)> length;
  /// Does it to [first, last); false if that changes nothing.
  std::function<bool(Problem&, int64_t first, int64_t last)> apply;
};

/// Runs another problem in the place of the failing one; gives its outputs if there are any.
using Probe = std::function<std::optional<Vector>(const Problem&)>;

/// Its problems point at it, so it stays where it is.
struct Operation : Signature {
  Operation(std::string called, std::vector<Operand> operands, bool is_complex = false)
      : Signature(std::move(operands), is_complex), name(std::move(called)) {}
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;

  std::string name;
  std::unique_ptr<const Generator> generator;
  /// The most telling first.
  std::vector<Reduction> reductions;

  // A declared operation has none of the rest: its subjects bring the mathematics.

  /// Of a problem whose operands the contract admits. Blocks are row-major.
  std::function<Expectation(const Problem&, const Contract&)> expect;
  /// In the place of `entry_mismatch`. An entry that is not finite has been reported as such, and
  /// has an infinite bound.
  std::function<std::optional<std::string>(const Problem&, const Contract&, const Expectation&,
                                           const Vector& entries)>
      mismatch;
  /// Says more about wrong entries, if probing can.
  std::function<std::optional<Finding>(const Problem&, const reference::Solution&,
                                       const Vector& entries, const Probe&)>
      diagnose;
  /// For plots and `export`, where no operand is a matrix.
  std::function<BlockMatrix(const Problem&)> as_matrix;
  /// The size along which results do not depend on each other, if there is one.
  std::string independent;
  /// The contract call with which it takes most problems, though under wider bounds.
  std::string widest_call;

  /// How its problems are made huge: the field of the case file, the sizes that grow, and the
  /// element of each input whose filler is not 0.
  struct {
    std::string field;
    std::set<std::string> sizes;
    std::map<std::string, double> elements;
  } filler;
};

using Operations = std::vector<std::shared_ptr<const Operation>>;

/// Null if there is none.
inline std::shared_ptr<const Operation> operation_named(std::string_view name,
                                                        const Operations& operations) {
  const auto found =
      std::ranges::find(operations, name, [](const auto& each) { return each->name; });
  return found == operations.end() ? nullptr : *found;
}

// These two are defined in properties/.
const Operations& built_in_operations();
/// Throws as Signature does.
std::shared_ptr<const Operation> declared_operation(std::string name,
                                                    std::vector<Operand> operands);

}  // namespace warpcheck
