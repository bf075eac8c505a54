// The shapes of problems, as the sweep, the random cases and the fuzzer choose them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/contract.hpp"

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
  /// Any commands that the contract allows.
  drawn_commands,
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

/// Every count from `first` to 130, then both sides of each power of two up to `last`.
std::vector<int64_t> boundary_counts(int64_t first, int64_t last);

/// Those of the values that lie in the range, with the others moved to its ends.
std::vector<int64_t> clamped(std::vector<int64_t> values, Range range);

}  // namespace warpcheck
