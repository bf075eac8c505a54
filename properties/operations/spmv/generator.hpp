// From a recipe to an SpMV problem.
#pragma once

#include "model/operation.hpp"

namespace warpcheck::spmv_recipe {

/// "pattern": how the rows' lengths relate to the recipe's "length".
enum Pattern : int64_t {
  uniform,
  uneven,
  empty_first,
  empty_middle,
  empty_last,
  mostly_empty,
  /// One row of that length among short ones, of "short_length" if that is given.
  one_long,
  /// Two groups of four rows, with a third of the empty rest before, between and after them.
  empty_runs,
  /// Neighbouring columns, about the diagonal.
  banded,
  /// Each of the telling counts up to that length, once, in any order.
  every_length,
  /// One row for each side of each power of two, from 8 up to that length. Given a "short_length",
  /// they lie among "rows" rows of that.
  edge_lengths,
  /// As one_long, but that row is the last, and the one before it is nearly as long.
  long_last,
  /// The last row and one in 64 of the others have that length, and the rest are empty.
  nearly_empty,
};

/// "data".
enum Data : int64_t {
  /// Nonzero, and small enough for the result to be exact, so that no term can hide. For doubles,
  /// too large for that in a float.
  integers,
  reals,
  /// Rows and columns of very different sizes.
  scaled,
  with_zeros,
};

/// "alpha" and "beta" are 0, 1, -1, or this for any other value.
inline constexpr int64_t other_factor = 2;

/// Also reads "n_var", "n_eqn", "rows", the layout, the scaling, and "halo": the columns beyond the
/// rows, which may be negative. "columns" fixes their number.
ProblemPtr expand(const Contract& contract, const Recipe& recipe, Random& random);

int64_t work(const Contract& contract, const Recipe& recipe);

std::vector<Recipe> sweep(const Contract& contract);

}  // namespace warpcheck::spmv_recipe
