// A block SpMV into which one fault at a time can be put.
#pragma once

#include <warpcheck/warpcheck.hpp>

namespace corpus::faulty_spmv {

/// `at` is a number that goes with some faults.
enum class Fault {
  none,
  skips_last_column,      ///< In blocks of area `at`.
  repeats_fifth_block,    ///< In blocks of area `at`.
  grid_too_small,         ///< Thread blocks hold whole block rows, but the grid ignores that.
  gap_at_row_length,      ///< Shorter and longer rows have a method, but those of `at` have none.
  gap_at_row_count,       ///< Likewise for matrices of `at` rows.
  takes_partners_length,  ///< Two rows share a loop.
  skips_empty_first_row,
  skips_empty_middle_row,
  skips_empty_last_row,
  clamps_halo,
  skips_row_after_gap,  ///< Of `at` empty rows or more.
  caps_grid,            ///< At `at` rows.
  columns_of_16_bits,   ///< In blocks of area `at`.
  offsets_of_16_bits,
  returns_if_alpha_is_zero,
  forgets_alpha_if_beta_is_one,
  scales_y_by_zero_beta,
  takes_beta_for_one,
  sums_in_float,
  drops_block_of_long_row,  ///< Number `at` of the row.
  transposes_blocks,
  ignores_block_order,
  ignores_index_base,
  stops_at_falling_column,
  takes_rows_for_columns,
  launches_empty_grid,
  adds_to_y,
  scales_x_in_place,
  prefetches_past_end,
  loads_pairs,
};

template <class T>
using Arguments = warpcheck::SpmvArguments<T, int>;

template <class T>
void launch(Arguments<T> a, Fault fault = Fault::none, int at = 0);

}  // namespace corpus::faulty_spmv
