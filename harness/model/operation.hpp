// All that the engine knows of an operation.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <warpcheck/reference/block_matrix.hpp>

#include "model/problem.hpp"

namespace warpcheck {

/// A problem's shape, by dimension. With a seed it expands into the problem.
struct Recipe {
  enum class Use {
    plain,
    /// Still run after the last failure, to show which shapes fail.
    map,
    /// Every dimension that it does not name, and where the arrays lie, is drawn at random.
    randomized,
    /// Very large in two dimensions, and so too slow to be run for each mutant.
    giant,
  };

  std::map<std::string, int64_t, std::less<>> values;
  Use use = Use::plain;
  /// It is run again with the contract's options turned on: a path for large problems is often a
  /// kernel of its own, which may have forgotten one.
  bool with_options = false;
  /// It is run again with each value of each option, alone: a path for one shape may test the
  /// alignment of some arrays only, or have a shortcut for one pair of factors.
  bool with_each_option = false;

  int64_t get(std::string_view dimension, int64_t fallback) const {
    const auto found = values.find(dimension);
    return found == values.end() ? fallback : found->second;
  }
};

/// The values of "sequence", which any recipe may have.
enum Sequence : int64_t {
  single,
  /// Then another pattern with equal counts, in the same buffers.
  new_patterns,
  /// Then applies and updates.
  new_values,
  /// The problem arrives as an update of another.
  by_update,
  /// Then applies, with one vector after another at a new address.
  new_addresses,
  /// Then a second object with equal counts, and the first once more.
  twin_objects,
  /// Likewise, with a second object of any other shape.
  unlike_objects,
  /// Then updates that each change one value.
  few_new_values,
  /// Then applies and an update, none of which waits for the one before.
  back_to_back,
  /// The values change before the first apply.
  early_update,
  /// The vectors change before the first apply, and then two updates come in a row.
  updates_in_a_row,
  /// Several hundred of each.
  many_applies,
  many_updates,
};

struct Dimension {
  /// An option is off at its first value, and on at its last. Those of the layout often lead to a
  /// general path, so the others are also tried without them.
  enum class Option { no, yes, of_layout };

  std::string name;
  /// The sweep pairs each with each value of every other dimension, so they make small problems.
  std::vector<int64_t> values;
  /// Where random cases draw from, if not from `values`.
  std::optional<Range> wide;
  Option option = Option::no;
  /// The contract ends where `wide` does, so the fuzzer need not look further.
  bool bounded = false;
};

inline Dimension option(std::string name, std::vector<int64_t> values) {
  return {std::move(name), std::move(values), {}, Dimension::Option::yes};
}

inline Dimension layout_option(std::string name, std::vector<int64_t> values) {
  return {std::move(name), std::move(values), {}, Dimension::Option::of_layout};
}

inline Recipe with_options(Recipe recipe) {
  recipe.with_options = true;
  return recipe;
}

inline Recipe with_each_option(Recipe recipe) {
  recipe.with_each_option = true;
  return recipe;
}

/// How a recipe of the map fared.
struct Sample {
  Recipe recipe;
  bool failed;
};

class Operation {
 public:
  virtual ~Operation() = default;

  virtual std::string name() const = 0;
  virtual std::vector<std::string> arrays() const = 0;

  /// Sets of features, one of which covers any problem that can be judged at all, as it is laid
  /// out. The earlier ones give tighter bounds.
  virtual std::vector<Features> widest_features() const = 0;

  virtual std::vector<Dimension> dimensions(const Contract& contract) const = 0;
  /// In any order. What turns out to lie outside the contract is left out.
  virtual std::vector<Recipe> sweep(const Contract& contract) const = 0;
  /// Recipes past 2^31 elements.
  virtual std::vector<Recipe> huge_sweep(const Contract& contract) const = 0;
  /// About the work of the recipe's problem.
  virtual int64_t work(const Contract& contract, const Recipe& recipe) const = 0;
  /// The empty recipe gives a small problem with no empty array. A value "most_work" asks for a
  /// problem of about that work at most, whatever the other values say.
  virtual ProblemPtr expand(const Contract& contract, const Recipe& recipe,
                            Random& random) const = 0;
  /// The recipe with each smaller block size than that of `failing`, if it has blocks.
  virtual std::vector<Recipe> with_smaller_blocks(const Contract&, const Recipe&,
                                                  const Extents& /*failing*/) const {
    return {};
  }
  /// Which shapes or sizes fail, given that some do.
  virtual std::string describe_map(const Contract& contract,
                                   const std::vector<Sample>& samples) const = 0;

  virtual ProblemPtr read(FieldReader& fields) const = 0;
  /// The problem of a user's matrix, or null and the reason why it has none.
  virtual ProblemPtr from_matrix(const Contract& contract, const reference::BlockMatrix& matrix,
                                 const std::optional<std::vector<double>>& rhs, Random& random,
                                 std::string& why_not) const = 0;
};

/// The operations of this build: one for each folder of operations/.
const std::vector<const Operation*>& operations();

/// Null if there is none.
const Operation* operation_named(std::string_view name);

/// Every count from `first` to 130, then both sides of each power of two up to `last`.
std::vector<int64_t> boundary_counts(int64_t first, int64_t last);

/// Those of the values that lie in the range, with the others moved to its ends.
std::vector<int64_t> clamped(std::vector<int64_t> values, Range range);

}  // namespace warpcheck
