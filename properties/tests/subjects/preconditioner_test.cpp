// The faults that are DILU's and Jacobi's own, and those of any diagonal block.

#include "corpus.hpp"

namespace corpus {
namespace {

using DiluFaults = Corpus;

TEST_F(DiluFaults, OfTheRecurrenceAreCaught) {
  expect_caught({
      {"dilu_one_block_size", Kind::wrong_value, "1 2 3 4 5 7 8 pass; 6 fails"},
      {"dilu_block_for_mirror", Kind::wrong_value, "row_ptr = [0, 2, 4]"},
      {"dilu_transpose_for_mirror", Kind::wrong_value, "2x2 blocks, row_ptr = [0, 2, 4]"},
      {"dilu_order_of_blocks", Kind::wrong_value, "1 passes; 2 fails"},
      {"dilu_no_recurrence", Kind::wrong_value, "row_ptr = [0, 2, 5, 7]"},
      {"dilu_way_up", Kind::wrong_value, "col_ind = [0, 1, 1]"},
      {"dilu_is_ilu0", Kind::wrong_value, "row_ptr = [0, 2, 5, 6]"},
  });
}

TEST_F(DiluFaults, OfThePatternAreCaught) {
  expect_caught({
      {"dilu_missing_mirror", Kind::wrong_value, "col_ind = [0, 0, 1]"},
      {"dilu_unsymmetric_levels", Kind::data_race, "col_ind = [0, 1, 1]"},
      {"dilu_joined_levels", Kind::data_race, "row_ptr = [0, 2, 4]"},
      {"dilu_long_row", Kind::wrong_value, "x[32]"},
      {"dilu_very_long_row", Kind::wrong_value, "x[128]"},
  });
}

TEST_F(DiluFaults, OfTheObjectAreCaught) {
  expect_caught({
      {"dilu_update", Kind::wrong_value, "call 2, update"},
      {"dilu_zero_pivot", Kind::not_refused, "block row 0 has a zero pivot"},
  });
}

using JacobiFaults = Corpus;

TEST_F(JacobiFaults, OfTheBlocksAreCaught) {
  expect_caught({
      {"jacobi_transposed", Kind::wrong_value, "1 passes; 2 fails"},
      {"jacobi_block_order", Kind::wrong_value, "column-major"},
      {"jacobi_one_block_size", Kind::wrong_value, "1 2 3 4 6 7 8 pass; 5 fails"},
      {"jacobi_inverse_in_float", Kind::wrong_value, "row_ptr = [0, 1]"},
  });
}

TEST_F(JacobiFaults, OfThePatternAreCaught) {
  expect_caught({
      {"jacobi_diagonal_first", Kind::wrong_value, "col_ind = [0, 0, 1]"},
      {"jacobi_unsorted_columns", Kind::wrong_value, "col_ind = [1, 0, 1]"},
      {"jacobi_long_row", Kind::wrong_value, "x[32]"},
      {"jacobi_very_long_row", Kind::wrong_value, "x[128]"},
      {"jacobi_many_rows", Kind::unwritten_output, "x[65536]"},
  });
}

TEST_F(JacobiFaults, OfTheOptionsAndTheObjectAreCaught) {
  expect_caught({
      {"jacobi_in_place", Kind::data_race, "in place"},
      {"jacobi_relaxation", Kind::wrong_value, "relaxation = "},
      {"jacobi_update", Kind::wrong_value, "call 2, update"},
      {"jacobi_missing_diagonal", Kind::not_refused, "has no diagonal block"},
      {"jacobi_zero_pivot", Kind::not_refused, "block row 0 has a zero pivot"},
  });
}

TEST_F(JacobiFaults, OfTheInversesThemselvesAreCaught) {
  expect_caught({
      {"jacobi_inverses_transposed", Kind::wrong_value, "2 of 4 entries are wrong"},
      {"jacobi_inverses_update", Kind::wrong_value, "call 2, update"},
  });
}

using BlockFaults = Corpus;

TEST_F(BlockFaults, OfPivotingAreCaught) {
  expect_caught({
      {"blocks_claims_pivoting", Kind::non_finite, "2x2 blocks, row_ptr = [0, 1],"},
      {"blocks_relative_guard", Kind::wrong_value, "2x2 blocks, row_ptr = [0, 1],"},
  });
}

TEST_F(BlockFaults, OfVerySmallVeryLargeAndZeroValuesAreCaught) {
  expect_caught({
      {"blocks_constant_added", Kind::wrong_value, "e-16]"},
      {"blocks_large_pivot", Kind::wrong_value, "e+14"},
      {"blocks_large_rhs", Kind::wrong_value, "e+14"},
      {"blocks_zero_rhs", Kind::non_finite, "rhs = [0, 0]"},
  });
}

TEST_F(BlockFaults, OfALongGridAtOneBlockSizeAreCaught) {
  expect_caught({{"blocks_long_grid", Kind::refused, "3x3 blocks"}});
}

TEST_F(BlockFaults, OfTheRowThatARefusalNamesAreCaught) {
  expect_caught({{"blocks_row_from_zero", Kind::not_refused,
                  "does not name that row from the index base, as 1: row 0"}});
}

}  // namespace
}  // namespace corpus
