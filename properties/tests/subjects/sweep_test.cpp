// Each dimension of an operation's sweep has a fault that needs it.

#include "corpus.hpp"

namespace corpus {
namespace {

using SpmvFaults = Corpus;

TEST_F(SpmvFaults, OfOneBlockShapeAreCaught) {
  expect_caught({
      {"spmv_one_rectangle", Kind::wrong_value, "3x7 7x3 fail from 1 block a row"},
      {"spmv_one_large_square", Kind::wrong_value, "13 fails from 1 block a row"},
      {"spmv_one_shape_and_length", Kind::wrong_value, "6 fails from 5 blocks a row"},
      {"spmv_several_thread_blocks", Kind::unwritten_output, "y[504]"},
  });
}

TEST_F(SpmvFaults, OfOneRowLengthOrRowCountAreCaught) {
  for (const std::string count : {"77", "130", "255", "512", "1025"}) {
    expect_caught({
        {"spmv_row_length_" + count, Kind::unwritten_output, "row_ptr = [0, " + count + "]"},
        {"spmv_row_count_" + count, Kind::unwritten_output, "block_cols = " + count},
    });
  }
}

TEST_F(SpmvFaults, OfThePatternAreCaught) {
  expect_caught({
      {"spmv_uneven_neighbours", Kind::wrong_value, "row_ptr = [0, 0, 1]"},
      {"spmv_empty_first_row", Kind::unwritten_output, "row_ptr = [0, 0, 1]"},
      {"spmv_empty_middle_row", Kind::unwritten_output, "y[1] was never written"},
      {"spmv_empty_last_row", Kind::unwritten_output, "row_ptr = [0, 1, 1]"},
      {"spmv_run_of_empty_rows", Kind::unwritten_output, "row_ptr = [0, 0, 0, "},
      {"spmv_halo", Kind::wrong_value, "row_ptr = [0, 1], col_ind = [1]"},
      {"spmv_tall_matrix", Kind::unwritten_output, "block_cols = 1"},
      {"spmv_no_rows", Kind::cuda_error, "row_ptr = [0]"},
  });
}

TEST_F(SpmvFaults, Past16BitsAreCaught) {
  expect_caught({
      {"spmv_many_rows", Kind::unwritten_output, "y[65536]"},
      {"spmv_many_columns", Kind::wrong_value, "was multiplied by x["},
      {"spmv_many_columns", Kind::wrong_value, "] = 1, all else 0"},
      {"spmv_many_columns_of_one_shape", Kind::wrong_value, "4x4 blocks"},
      {"spmv_more_rows_than_resident_threads", Kind::unwritten_output, "y[262144]"},
      {"spmv_many_blocks", Kind::wrong_value, "1x1 blocks"},
  });
}

TEST_F(SpmvFaults, OfAlphaAndBetaAreCaught) {
  expect_caught({
      {"spmv_alpha_zero", Kind::wrong_value, "alpha = 0"},
      {"spmv_alpha_with_beta_one", Kind::wrong_value, "beta = 1"},
      {"spmv_beta_zero", Kind::non_finite, "y[0] is NaN"},
      {"spmv_beta_other", Kind::wrong_value, "beta = "},
  });
}

TEST_F(SpmvFaults, OfOneOptionAtOneBlockSizeAreCaught) {
  expect_caught({
      {"spmv_x_alone_unaligned", Kind::misrouted, "x is 2 elements past alignment"},
      {"spmv_both_factors_0", Kind::unwritten_output, "alpha = 0, beta = 0"},
      {"spmv_both_factors_1", Kind::wrong_value, "alpha = 1, beta = 1"},
  });
}

TEST_F(SpmvFaults, ThatOnlyOneKindOfDataShowsAreCaught) {
  expect_caught({
      {"spmv_real_data", Kind::wrong_value, "its bound"},
      {"spmv_integer_data", Kind::wrong_value, "1x1 blocks"},
  });
}

TEST_F(SpmvFaults, OfTheLayoutAreCaught) {
  expect_caught({
      {"spmv_block_order", Kind::misrouted, "column-major"},
      {"spmv_index_base", Kind::out_of_bounds, "row_ptr = [1, "},
      {"spmv_unsorted_columns", Kind::wrong_value, "col_ind = [1, 0]"},
  });
}

TEST_F(SpmvFaults, OfAPathForLargeMatricesAreCaught) {
  expect_caught({
      {"spmv_long_row_beta", Kind::wrong_value, "beta = "},
      {"spmv_long_row_order", Kind::misrouted, "column-major"},
      {"spmv_long_row_unsorted", Kind::wrong_value, "was dropped"},
      {"spmv_long_row_in_float", Kind::wrong_value, "its bound"},
      {"spmv_many_rows_beta", Kind::wrong_value, "beta = "},
      {"spmv_many_rows_and_a_long_one", Kind::wrong_value, "was dropped"},
  });
}

using TridiagonalFaults = Corpus;

TEST_F(TridiagonalFaults, OfOneSizeAreCaught) {
  for (const std::string n : {"1", "2", "77", "130", "255", "2049"}) {
    expect_caught({{"tridiagonal_size_" + n, Kind::unwritten_output, "fails at n = " + n + ";"}});
  }
  expect_caught({{"tridiagonal_size_at_limit", Kind::unwritten_output, "fails at n = 333;"}});
}

TEST_F(TridiagonalFaults, OfTheBatchAreCaught) {
  expect_caught({
      {"tridiagonal_batch_1", Kind::unwritten_output, "1 system of n = 1"},
      {"tridiagonal_batch_97", Kind::unwritten_output, "97 systems of n = 1"},
      {"tridiagonal_batch_1025", Kind::unwritten_output, "1025 systems of n = 1"},
      {"tridiagonal_many_systems", Kind::unwritten_output, "x[65536]"},
      {"tridiagonal_systems_differ", Kind::wrong_value, "2 systems of n = 1"},
  });
}

TEST_F(TridiagonalFaults, OfOneFamilyOfMatricesAreCaught) {
  expect_caught({
      {"tridiagonal_negative_diagonal", Kind::wrong_value, "diag = [-4]"},
      {"tridiagonal_past_float_range", Kind::wrong_value, "1 system of n = 1,"},
      {"tridiagonal_barely_dominant", Kind::wrong_value, "1 system of n = 101"},
      {"tridiagonal_poisson", Kind::wrong_value, "1 system of n = 101"},
      {"tridiagonal_badly_scaled", Kind::wrong_value, "1 system of n = 1,"},
      {"tridiagonal_float_threshold", Kind::wrong_value, "got x = [0]"},
      {"tridiagonal_small_solution", Kind::wrong_value, "got x = [0]"},
      {"tridiagonal_zero_rhs", Kind::non_finite, "rhs = [0]"},
      {"tridiagonal_decoupled", Kind::non_finite, "upper = [0, 0]"},
  });
}

TEST_F(TridiagonalFaults, OfOneLapackTypeAreCaught) {
  expect_caught({
      {"tridiagonal_lapack_diagonal", Kind::unwritten_output, "1 system of n = 12"},
      {"tridiagonal_lapack_zero_diagonal", Kind::refused, "1 system of n = 2,"},
      {"tridiagonal_lapack_small_pivot", Kind::wrong_value, "scaled residual"},
      {"tridiagonal_lapack_ill_conditioned", Kind::refused, "1 system of"},
      {"tridiagonal_lapack_near_underflow", Kind::refused, "e-2"},
      {"tridiagonal_lapack_near_overflow", Kind::refused, "e+"},
      {"tridiagonal_lapack_zero_first_column", Kind::not_refused, "1 system of n = 1,"},
      {"tridiagonal_lapack_zero_last_column", Kind::not_refused, "1 system of n = 2,"},
      {"tridiagonal_lapack_zero_half", Kind::not_refused, "diag = [0, 0]"},
  });
}

TEST_F(TridiagonalFaults, OfTheLayoutAreCaught) {
  expect_caught({
      {"tridiagonal_stride", Kind::unwritten_output, "2 systems of n = 1, stride = 2 "},
      {"tridiagonal_in_place", Kind::wrong_value, "in place"},
  });
}

TEST_F(TridiagonalFaults, OfOneOddSystemAreCaught) {
  expect_caught({
      {"tridiagonal_zero_inner_column", Kind::not_refused, "1 system of n = 3,"},
      {"tridiagonal_one_singular_system", Kind::not_refused, "2 systems of n = 1,"},
      {"tridiagonal_mixed_batch", Kind::wrong_value, "2 systems of n = 8,"},
  });
}

TEST_F(TridiagonalFaults, OfAPathForLargeBatchesAreCaught) {
  expect_caught({
      {"tridiagonal_many_middling_systems", Kind::unwritten_output, "systems of n = "},
      {"tridiagonal_several_long_systems", Kind::unwritten_output, "systems of n = 1025"},
      {"tridiagonal_many_systems_stride", Kind::unwritten_output, "stride = "},
  });
}

using Ilu0Faults = Corpus;

TEST_F(Ilu0Faults, OfTheBlocksAreCaught) {
  expect_caught({
      {"ilu0_one_block_size", Kind::wrong_value, "1 2 3 4 5 6 8 pass; 7 fails"},
      {"ilu0_order_of_blocks", Kind::wrong_value, "1 passes; 2 fails"},
      {"ilu0_tiny_matrix", Kind::refused, "row_ptr = [0, 1]"},
      {"ilu0_badly_scaled", Kind::refused, "row_ptr = [0, 1]"},
  });
}

TEST_F(Ilu0Faults, OfThePatternAreCaught) {
  expect_caught({
      {"ilu0_triangles", Kind::wrong_value, "row_ptr = [0, 2, 5, 6]"},
      {"ilu0_fill", Kind::wrong_value, "row_ptr = [0, 2, 4, 5]"},
      {"ilu0_unsymmetric_pattern", Kind::data_race, "col_ind = [0, 1, 1]"},
      {"ilu0_row_length_17", Kind::wrong_value, "1x1 blocks"},
      {"ilu0_row_length_33", Kind::wrong_value, "1x1 blocks"},
      {"ilu0_row_length_65", Kind::wrong_value, "1x1 blocks"},
  });
}

TEST_F(Ilu0Faults, OfDeepOrWideSchedulesAreCaught) {
  expect_caught({
      {"ilu0_deep_chain", Kind::non_finite, "1x1 blocks"},
      {"ilu0_wide_level", Kind::unwritten_output, "1x1 blocks"},
      {"ilu0_many_rows", Kind::unwritten_output, "x[65536]"},
  });
}

TEST_F(Ilu0Faults, OfBlocksThatWaitForLaterOnesAreCaught) {
  expect_caught({{"ilu0_block_order", Kind::hang, "fill the card"}});
}

TEST_F(Ilu0Faults, OfAPathForLargeMatricesAreCaught) {
  expect_caught({
      {"ilu0_very_long_row", Kind::wrong_value, "1x1 blocks"},
      {"ilu0_long_rows_that_meet", Kind::wrong_value, "1x1 blocks"},
      {"ilu0_many_rows_triangles", Kind::wrong_value, "1x1 blocks"},
      {"ilu0_many_rows_relaxation", Kind::wrong_value, "relaxation = "},
      {"ilu0_many_rows_update", Kind::wrong_value, "call 2, update"},
  });
}

TEST_F(Ilu0Faults, OfTheOptionsAreCaught) {
  expect_caught({
      {"ilu0_relaxation", Kind::wrong_value, "relaxation = "},
      {"ilu0_in_place", Kind::wrong_value, "in place"},
  });
}

}  // namespace
}  // namespace corpus
