// Each way of handing a problem over, and each promised refusal, has a fault that needs it.

#include "corpus.hpp"

namespace corpus {
namespace {

using HandoverFaults = Corpus;

TEST_F(HandoverFaults, ThatReadPoisonAreCaught) {
  expect_caught({
      {"spmv_poisoned_output", Kind::non_finite, "y[0] is NaN"},
      {"handover_takes_managed_memory_for_zero", Kind::non_finite, "got y = [NaN, NaN]"},
      {"tridiagonal_poisoned_corner", Kind::non_finite, "lower = [NaN]"},
  });
}

TEST_F(HandoverFaults, ThatLeaveTheResultRightAreCaught) {
  expect_caught({
      {"spmv_input_changed", Kind::input_modified, "x[0]"},
      {"tridiagonal_input_changed", Kind::input_modified, "upper[0]"},
      {"ilu0_input_changed", Kind::input_modified, "values[0]"},
      {"tridiagonal_padding", Kind::out_of_bounds, "padding"},
      {"spmv_exact_buffers", Kind::out_of_bounds, "offset 4 of col_ind"},
      {"spmv_unaligned", Kind::misaligned, "past alignment"},
  });
}

TEST_F(HandoverFaults, OfOneMemoryKindOfOneArrayAreCaught) {
  for (const std::string array : {"row_ptr", "col_ind", "values", "x", "y"}) {
    expect_caught({
        {"handover_pageable_" + array, Kind::memory_kind, array + " is pageable memory"},
        {"handover_pinned_" + array, Kind::refused, array + " is pinned memory"},
        {"handover_registered_" + array, Kind::refused, array + " is registered memory"},
        {"handover_managed_" + array, Kind::refused, array + " is managed memory"},
        {"handover_device_" + array, Kind::memory_kind, array + " (device memory"},
    });
  }
}

TEST_F(HandoverFaults, OfStreamsAreCaught) {
  expect_caught({
      {"handover_default_stream", Kind::stream_race, "the default stream"},
      {"handover_stream_not_forked", Kind::stream_race, "of row_ptr"},
      {"handover_stream_not_joined", Kind::stream_race, "of y"},
  });
}

TEST_F(HandoverFaults, OfHostCodeThatDoesNotWaitAreCaught) {
  expect_caught({
      {"handover_pinned_read_early", Kind::stream_race, "read by host code"},
      {"handover_pinned_field_early", Kind::stream_race, "offset 0 of allocation"},
      {"handover_managed_read_early", Kind::stream_race, "of y (managed memory"},
      {"handover_managed_read_early", Kind::stream_race, "faulty_kernels.so+"},
  });
}

TEST_F(HandoverFaults, OfStateKeptBetweenCallsAreCaught) {
  expect_caught({
      {"handover_cached_row_ptr", Kind::wrong_value, "call 2, same buffers"},
      {"handover_cached_col_ind", Kind::wrong_value, "call 2, same buffers"},
      {"handover_cached_values", Kind::wrong_value, "call 2, update"},
      {"handover_compares_start_of_values", Kind::wrong_value, "call 2, update"},
      {"handover_workspace_of_first_call", Kind::out_of_bounds, "call 2"},
      {"ilu0_first_update", Kind::wrong_value, "call 2, update"},
      {"ilu0_second_update", Kind::wrong_value, "call 3, update"},
      {"ilu0_second_apply", Kind::unwritten_output, "call 2, apply"},
  });
}

TEST_F(HandoverFaults, OfOneAddressKeptAreCaught) {
  expect_caught({
      {"lifetime_keeps_x", Kind::wrong_value, "x is at a new address, which fixed_vectors()"},
      {"lifetime_keeps_y", Kind::unwritten_output, "y is at a new address"},
  });
}

TEST_F(HandoverFaults, OfStateThatObjectsShareAreCaught) {
  expect_caught({
      {"lifetime_shared_matrix", Kind::use_after_free, "one_object_at_a_time()"},
      {"lifetime_shared_matrix", Kind::use_after_free, "offset 0 of an earlier call's values"},
      {"lifetime_grown_workspace", Kind::use_after_free, "call 2, another object"},
      {"lifetime_released_workspace", Kind::use_after_free, "call 3, apply of the earlier object"},
  });
}

TEST_F(HandoverFaults, ThatNeedCallsWithNoWaitAreCaught) {
  expect_caught({
      {"order_staged_x_early", Kind::stream_race, "nothing has waited for the call before it"},
      {"order_staged_values_early", Kind::stream_race, "call 2, update"},
  });
}

TEST_F(HandoverFaults, ThatNeedAnUpdateWithNoApplyBeforeItAreCaught) {
  expect_caught({
      {"order_update_before_apply", Kind::wrong_value, "the object is not applied\ncall 2, update"},
      {"order_update_after_update", Kind::wrong_value, "the object is not applied\ncall 3, update"},
  });
}

TEST_F(HandoverFaults, ThatNeedHundredsOfCallsAreCaught) {
  expect_caught({
      {"order_apply_257", Kind::unwritten_output, "call 257, apply"},
      {"order_update_257", Kind::wrong_value, "call 258, update"},
  });
}

TEST_F(HandoverFaults, OfAnEmptyArrayThatIsNullAreCaught) {
  expect_caught({{"order_returns_on_null", Kind::unwritten_output,
                  "col_ind, values are empty and null, which non_null_arrays() would rule out"}});
}

TEST_F(HandoverFaults, ThatTheContractRulesOutAreNotReported) {
  for (const char* twin :
       {"lifetime_recording_twin", "lifetime_fixed_vectors_twin", "lifetime_one_object_twin"}) {
    expect_passed(sweep(twin));
  }
}

TEST_F(HandoverFaults, OfAForgottenCheckShrinkToOneBlock) {
  expect_caught({
      {"handover_validation_column_past_end", Kind::not_refused, "row_ptr = [0, 1], col_ind = [0]"},
      {"handover_validation_column_past_end", Kind::not_refused, "col_ind[0] is 1"},
      {"handover_validation_last_offset", Kind::not_refused, "row_ptr[1] is 2"},
      {"handover_validation_null_x", Kind::not_refused, "row_ptr = [0, 1], col_ind = [0]"},
      {"tridiagonal_short_stride", Kind::not_refused, "1 system of n = 1,"},
  });
}

TEST_F(HandoverFaults, OfOneForgottenCheckAreCaught) {
  const auto forgotten = [](const std::string& check, const std::string& counterexample) {
    return Caught{"handover_validation_" + check, Kind::not_refused, counterexample};
  };
  for (const std::string array : {"row_ptr", "col_ind", "values", "x", "y"}) {
    expect_caught({forgotten("null_" + array, array + " is null")});
  }
  expect_caught({
      forgotten("negative_rows", "block_rows is -1"),
      forgotten("negative_columns", "block_cols is -1"),
      forgotten("zero_n_var", "n_var is 0"),
      forgotten("zero_n_eqn", "n_eqn is 0"),
      forgotten("pageable_values", "values is pageable memory"),
      forgotten("pinned_x", "x is pinned memory"),
      forgotten("managed_y", "y is managed memory"),
      forgotten("falling_offsets", "row_ptr[1] is"),
      forgotten("late_offsets", "row_ptr["),
      forgotten("last_offset", "row_ptr["),
      forgotten("negative_column", "col_ind[0] is -1"),
      forgotten("column_past_end", "col_ind["),
      forgotten("inner_column", "col_ind["),
      forgotten("unused_blocks", "row_ptr["),
      {"tridiagonal_short_stride", Kind::not_refused, "stride is"},
      {"ilu0_missing_diagonal", Kind::not_refused, "block row 0 has no diagonal block"},
      {"ilu0_zero_pivot", Kind::not_refused, "block row 0 has a zero pivot"},
      {"ilu0_cancelled_pivot", Kind::not_refused, "block row 1 has a zero pivot"},
      {"ilu0_zero_pivot_in_update", Kind::not_refused, "call 2, update"},
      {"ilu0_unnamed_row", Kind::not_refused, "does not name that row"},
  });
}

}  // namespace
}  // namespace corpus
