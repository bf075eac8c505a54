// One input of one operation, as the engine sees it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <warpcheck/reference/block_matrix.hpp>
#include <warpcheck/reference/solution.hpp>
#include <warpcheck/report.hpp>

#include "model/arguments.hpp"
#include "model/contract.hpp"
#include "model/fields.hpp"
#include "model/random.hpp"

namespace warpcheck {

/// What the contract asks of a subject that is given some input.
struct Expectation {
  enum class Demand { result, refusal, result_or_refusal, nothing };

  Demand demand = Demand::result;
  /// Why the input must be refused, or lies outside the contract.
  std::string reason;
  /// A number that the refusal's message must hold.
  std::optional<int64_t> named_row;
  reference::Solution solution;
  /// The independent systems of the problem, and those whose results no bound can judge.
  int64_t systems = 1;
  int64_t unjudged = 0;

  static Expectation outside(std::string why) { return {Demand::nothing, std::move(why)}; }
  /// The contract covers it, but it is not run.
  static Expectation not_judged(std::string why) {
    return {.demand = Demand::nothing, .reason = std::move(why), .unjudged = 1};
  }
  bool is_outside() const { return demand == Demand::nothing; }
};

/// One argument made invalid after the problem is laid out: a size, an element of an index array
/// or, with no value, a whole array made null.
struct InvalidArgument {
  std::string argument;
  std::optional<int64_t> value;
  std::optional<int64_t> index;

  /// The feature by which a subject promises to refuse it.
  const char* promise() const {
    return !value  ? "refuses_null_pointers"
           : index ? "refuses_invalid_pattern"
                   : "refuses_invalid_sizes";
  }

  bool operator==(const InvalidArgument&) const = default;
};

struct Comparison {
  /// The entry that is farthest past its bound.
  std::size_t worst = 0;
  /// Its error over its bound.
  long double ratio = 0;
  std::size_t wrong = 0;
};

Comparison compare(const reference::Solution& solution, const std::vector<double>& output);

/// Whether the bounds of these `count` entries are infinite, or as large as the answer itself, so
/// that zeros might meet them. An answer that is zero, or underflows, needs only finite bounds.
bool is_unjudged(const reference::Solution& solution, int64_t first, int64_t count,
                 const Contract& contract);

/// Where a problem lies on the maps of a report.
struct Extents {
  std::string_view size_name;
  int64_t size = 0;
  /// Zero if it has no blocks.
  int64_t n_var = 0;
  int64_t n_eqn = 0;
};

/// A problem's data as one matrix, each of whose rows has an equal share of the outputs.
struct Operands {
  struct Vector {
    enum class Along { rows, columns };

    std::string name;
    std::vector<double> values;
    Along along = Along::rows;
  };

  reference::BlockMatrix a;
  std::vector<Vector> vectors;
};

class Problem;
using ProblemPtr = std::shared_ptr<const Problem>;

/// Runs another problem in the place of the failing one; gives its output if there is one.
using Probe = std::function<std::optional<std::vector<double>>(const ProblemPtr&)>;

/// Immutable. Outputs are numbered as if they had no padding and no filler.
class Problem {
 public:
  virtual ~Problem() = default;

  /// The same mathematics in the subject's precision and layout.
  virtual ProblemPtr fitted(const Contract& contract) const = 0;
  virtual Expectation expect(const Contract& contract) const = 0;
  /// How many outputs in a row belong to one independent system; 0 if all do.
  virtual int64_t system_size() const { return 0; }
  virtual Arguments arguments(const Contract& contract) const = 0;
  /// Ways to make the sizes or the pattern invalid. Each has the same position for every problem.
  virtual std::vector<InvalidArgument> invalid_arguments() const = 0;

  /// Says how an output is wrong, if it is. Unless overridden: entry by entry. An entry that is not
  /// finite has been reported as such, and has an infinite bound.
  virtual std::optional<std::string> mismatch(const Contract& contract,
                                              const reference::Solution& solution,
                                              const std::string& name,
                                              const std::vector<double>& output) const;
  /// Says more about a wrong output, if probing can.
  virtual std::optional<Finding> diagnose(const Contract&, const reference::Solution&,
                                          const std::vector<double>& /*output*/,
                                          const Probe&) const {
    return std::nullopt;
  }

  /// Equal counts, with `part` and all after it drawn anew.
  virtual ProblemPtr varied(const Contract& contract, Part part, Random& random) const = 0;
  /// With one value changed, in the later half of the matrix, and all else as it is.
  virtual ProblemPtr perturbed(Random& random) const = 0;

  /// With the matrix and each vector scaled by a power of two, no further than the range needs.
  virtual ProblemPtr scaled_into(Magnitudes range) const = 0;

  /// The lengths of the axes along which it can be made simpler, the most telling first: rows to
  /// remove, say, or values to make zero.
  virtual std::vector<int64_t> axes() const = 0;
  /// With [first, last) of an axis removed or made simpler; null if that changes nothing.
  virtual ProblemPtr reduced(int axis, int64_t first, int64_t last) const = 0;

  /// The number of stored elements, by which budgets are scaled.
  virtual int64_t work() const = 0;
  /// It has filler (see Filler), and so runs only on a GPU and on request.
  virtual bool huge() const = 0;

  virtual std::string describe(const Contract& contract) const = 0;
  virtual void write(FieldWriter& fields) const = 0;
  virtual Extents extents() const = 0;
  virtual Operands operands() const = 0;
};

/// Of its matrix and its vectors.
Magnitudes magnitudes_of(const Problem& problem);

inline constexpr const char* why_unjudged =
    "too ill-conditioned, or too near overflow, to be judged in this precision";

/// What the problem itself expects, with its magnitudes checked and its unjudged systems counted.
Expectation expectation_of(const Problem& problem, const Contract& contract);

}  // namespace warpcheck
