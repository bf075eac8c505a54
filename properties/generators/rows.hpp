// Matrices of any shape, drawn by the lengths of their rows: what a product needs.
#pragma once

#include "model/operation.hpp"

namespace warpcheck::by_rows {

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
  /// As uniform, but every row begins in the first column.
  first_column,
};

std::vector<Dimension> dimensions(const Contract& contract);

/// With no values. Also reads "n_var", "n_eqn", "rows", and "halo": the columns beyond the rows,
/// which may be negative. "columns" fixes their number, and "margin" leaves some unused at each
/// end.
BlockMatrix draw(const Contract& contract, const Recipe& recipe, Random& random);

/// Another pattern with the same counts.
void redraw(BlockMatrix& a, const Contract& contract, Random& random);

int64_t work(const Contract& contract, const Recipe& recipe);

std::vector<Recipe> sweep(const Contract& contract);

}  // namespace warpcheck::by_rows
