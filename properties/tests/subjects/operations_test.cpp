// The faults of the products, the vector operations, the substitutions and the sparse results.

#include "corpus.hpp"

namespace corpus {
namespace {

using Faults = Corpus;

TEST_F(Faults, OfATransposedSpmvAreCaught) {
  expect_caught({
      {"transposed_no_atomics", Kind::data_race, "row_ptr = [0, 1, 2], col_ind = [1, 1]"},
      {"transposed_plain_blocks", Kind::wrong_value, "values = [0, 1, 0, 0], x = [1, 0]"},
      {"transposed_short_clear", Kind::unwritten_output, "col_ind = [], block_cols = 2"},
      {"transposed_zero_beta", Kind::non_finite, "row_ptr = [0, 0]"},
      {"transposed_increment", Kind::non_finite, "incx = 2"},
  });
}

TEST_F(Faults, OfAnSpmmAreCaught) {
  expect_caught({
      {"spmm_packed_x", Kind::non_finite, "columns = 2, ldx = 2"},
      {"spmm_packed_y", Kind::unwritten_output, "columns = 2, ldy = 2"},
      {"spmm_last_tile", Kind::unwritten_output, "columns = 9,"},
      {"spmm_whole_tiles", Kind::out_of_bounds, "columns = 1,"},
      {"spmm_many_tiles", Kind::unwritten_output, "columns = 513,"},
      {"spmm_no_barrier", Kind::data_race, "row_ptr = [0, 2]"},
  });
}

TEST_F(Faults, OfADotProductAreCaught) {
  expect_caught({
      {"dot_capped_grid", Kind::wrong_value, "n = 66003,"},
      {"dot_increment", Kind::non_finite, "n = 2, incy = 2"},
      {"dot_no_barrier", Kind::data_race, "n = 1,"},
      {"dot_in_float", Kind::wrong_value, "n = 1, x = [1]"},
      {"dot_partial_sums", Kind::wrong_value, "n = 4097,"},
  });
}

TEST_F(Faults, OfANormAreCaught) {
  expect_caught({
      {"norm2_overflow", Kind::non_finite, "n = 1,"},
      {"norm2_underflow", Kind::wrong_value, "n = 1,"},
      {"norm2_signed_maximum", Kind::wrong_value, "n = 1, x = [-"},
      {"norm2_zeros", Kind::non_finite, "n = 1, x = [0]"},
      {"norm2_reciprocal", Kind::non_finite, "n = 1,"},
      {"norm2_capped_grid", Kind::wrong_value, "n = 66003,"},
  });
}

TEST_F(Faults, OfAnAxpbyAreCaught) {
  expect_caught({
      {"axpby_odd_element", Kind::wrong_value, "x = [0, 0, 1]"},
      {"axpby_pairs", Kind::misaligned, "n = 2,"},
      {"axpby_zero_beta", Kind::non_finite, "n = 1, alpha = 1, beta = 0,"},
      {"axpby_zero_alpha", Kind::wrong_value, "n = 1, alpha = 0,"},
      {"axpby_increment", Kind::wrong_value, "n = 2, incy = 2"},
      {"axpby_capped_grid", Kind::wrong_value, "n = 131"},
  });
}

TEST_F(Faults, OfATriangularSolveAreCaught) {
  expect_caught({
      {"triangular_no_wait", Kind::data_race, "row_ptr = [0, 1, 2, 5]"},
      {"triangular_scalar_diagonal", Kind::wrong_value, "values = [4, 1, 0, 4]"},
      {"triangular_last_block", Kind::wrong_value, "col_ind = [0, 1, 1]"},
      {"triangular_stored_diagonal", Kind::wrong_value, "unit diagonal, values = [4]"},
      {"triangular_halo", Kind::out_of_bounds,
       "row_ptr = [0, 2], col_ind = [0, 1], block_cols = 2"},
  });
}

TEST_F(Faults, OfLuSgsAreCaught) {
  expect_caught({
      {"lu_sgs_no_wait", Kind::data_race, "row_ptr = [0, 1, 2, 5]"},
      {"lu_sgs_middle_factor", Kind::wrong_value, "values = [4], rhs = [1]"},
      {"lu_sgs_halo", Kind::out_of_bounds, "col_ind = [0, 1], block_cols = 2"},
      {"lu_sgs_long_row", Kind::wrong_value, "rhs[33] = 1"},
  });
}

TEST_F(Faults, OfABlockTridiagonalSolveAreCaught) {
  expect_caught({
      {"block_tridiagonal_commuted", Kind::wrong_value, "1 system of n = 2, n_var = 2"},
      {"block_tridiagonal_no_barrier", Kind::data_race, "1 system of n = 3,"},
      {"block_tridiagonal_corners", Kind::non_finite, "lower = [NaN]"},
      {"block_tridiagonal_stride", Kind::unwritten_output, "n = 1, n_var = 1, stride = 2"},
      {"block_tridiagonal_long_system", Kind::wrong_value, "1 system of n = 67,"},
      {"block_tridiagonal_block_order", Kind::wrong_value, "diag = [4, 0, 1, 4]"},
      {"block_tridiagonal_interleaving", Kind::wrong_value, "2 systems of n = 2,"},
  });
}

TEST_F(Faults, OfAnSpgemmAreCaught) {
  expect_caught({
      {"spgemm_full_table", Kind::wrong_value, "left.row_ptr = [0, 1, 2],"},
      {"spgemm_collisions", Kind::wrong_value, "right.row_ptr = [0, 3, 6, 9]"},
      {"spgemm_no_atomics", Kind::data_race, "right.col_ind = [1, 1]"},
      {"spgemm_commuted", Kind::wrong_value, "right.values = [0, 1, 0, 0]"},
      {"spgemm_cancelled", Kind::wrong_value, "left.values = [0], right.values = [0]"},
      {"spgemm_unsorted", Kind::wrong_value, "right.row_ptr = [0, 4],"},
  });
}

TEST_F(Faults, OfASparseAdditionAreCaught) {
  expect_caught({
      {"spadd_overwrites", Kind::wrong_value, "left.values = [1], right.values = [0]"},
      {"spadd_long_row", Kind::wrong_value, "row_ptr = [0, 33]"},
      {"spadd_empty_rows", Kind::unwritten_output, "row_ptr = [0, 1, 1]"},
      {"spadd_cancelled", Kind::wrong_value, "values = [0]"},
  });
}

TEST_F(Faults, OfATranspositionAreCaught) {
  expect_caught({
      {"transpose_plain_blocks", Kind::wrong_value, "values = [0, 1, 0, 0]"},
      {"transpose_unsorted", Kind::wrong_value, "row_ptr = [0, 2, 4]"},
      {"transpose_empty_columns", Kind::unwritten_output, "row_ptr = [0, 1],"},
      {"transpose_long_row", Kind::wrong_value, "row_ptr = [0, 33]"},
  });
}

TEST_F(Faults, OfAnAssemblyAreCaught) {
  expect_caught({
      {"assemble_overwrites", Kind::wrong_value, "values = [1, 0]"},
      {"assemble_unchecked", Kind::not_refused, "row_ind[0] is 1,"},
      {"assemble_no_atomics", Kind::data_race, "blocks = 2,"},
      {"assemble_short_keys", Kind::wrong_value, "blocks = 1,"},
      {"assemble_empty_rows", Kind::unwritten_output,
       "block_rows = 2, block_cols = 1, blocks = 1,"},
  });
}

}  // namespace
}  // namespace corpus
