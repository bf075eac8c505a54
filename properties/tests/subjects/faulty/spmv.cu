#include "spmv.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "../common/device_array.hpp"

namespace corpus::faulty_spmv {
namespace {

constexpr int threads = 128;

template <class T>
__device__ bool leaves_row_out(const Arguments<T>& a, Fault fault, int at, int row, int length) {
  const bool first = row == 0;
  const bool last = row == a.block_rows - 1;
  if (fault == Fault::gap_at_row_length) return length == at;
  if (fault == Fault::skips_row_after_gap) {
    return length > 0 && row >= at && a.row_ptr[row - at] == a.row_ptr[row];
  }
  if (length > 0 || a.blocks == 0) return false;
  return fault == (first  ? Fault::skips_empty_first_row
                   : last ? Fault::skips_empty_last_row
                          : Fault::skips_empty_middle_row);
}

template <class T>
__device__ T row_sum(const Arguments<T>& a, Fault fault, int at, int begin, int end, int i) {
  const int area = a.n_var * a.n_eqn;
  const int base = fault == Fault::ignores_index_base ? 0 : a.index_base;
  const bool by_columns =
      fault == Fault::transposes_blocks || (a.column_major && fault != Fault::ignores_block_order);
  const int width = a.n_eqn - (fault == Fault::skips_last_column && area == at ? 1 : 0);
  T sum = 0;
  for (int k = begin; k < end; ++k) {
    int column = a.col_ind[k] - base;
    int copies = 1;
    if (fault == Fault::clamps_halo) column = min(column, a.block_rows - 1);
    if (fault == Fault::columns_of_16_bits && area == at)
      column = static_cast<unsigned short>(column);
    if (fault == Fault::repeats_fifth_block && area == at && k - begin == 4) copies = 2;
    if (fault == Fault::drops_block_of_long_row && k - begin == at) continue;
    if (fault == Fault::stops_at_falling_column && k > begin && a.col_ind[k] < a.col_ind[k - 1]) {
      break;
    }
    if (fault == Fault::prefetches_past_end) static_cast<const volatile int*>(a.col_ind)[k + 1];

    const T* const values = a.values + k * area + (by_columns ? i : i * a.n_eqn);
    const T* const x = a.x + column * a.n_eqn;
    if (fault == Fault::loads_pairs) {
      const double2 pair = __ldg(reinterpret_cast<const double2*>(x));
      sum += values[0] * pair.x + values[1] * pair.y;
      continue;
    }
    for (int j = 0; j < width; ++j) sum += copies * values[by_columns ? j * a.n_var : j] * x[j];
    if (fault == Fault::sums_in_float) sum = static_cast<float>(sum);
  }
  return sum;
}

// One thread for each entry of y, with whole block rows in a thread block.
template <class T>
__global__ void multiply(Arguments<T> a, Fault fault, int at) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= a.block_rows) return;
  int begin = a.row_ptr[row] - a.index_base;
  int end = a.row_ptr[row + 1] - a.index_base;
  if (leaves_row_out(a, fault, at, row, end - begin)) return;
  if (fault == Fault::offsets_of_16_bits) begin &= 0xffff, end &= 0xffff;
  if (fault == Fault::takes_partners_length && row % 2 == 1) {
    end = min(end, 2 * begin - a.row_ptr[row - 1]);
  }
  const T sum = row_sum(a, fault, at, begin, end, threadIdx.x);
  T& y = a.y[row * a.n_var + threadIdx.x];
  const bool reads_y = a.beta != 0 || fault == Fault::scales_y_by_zero_beta;
  y = reads_y ? a.alpha * sum + a.beta * y : a.alpha * sum;
}

template <class T>
__global__ void scale(T* x, int size, T factor) {
  for (int i = threadIdx.x; i < size; i += blockDim.x) x[i] *= factor;
}

}  // namespace

template <class T>
void launch(Arguments<T> a, Fault fault, int at) {
  if (a.block_rows == 0 && fault != Fault::launches_empty_grid) return;
  if (fault == Fault::gap_at_row_count && a.block_rows == at) return;
  if (fault == Fault::returns_if_alpha_is_zero && a.alpha == 0 && a.beta != 0) return;
  if (fault == Fault::forgets_alpha_if_beta_is_one && a.beta == 1) a.alpha = 1;
  if (fault == Fault::takes_beta_for_one && a.beta != 0) a.beta = 1;
  if (fault == Fault::adds_to_y) a.beta = 1;
  if (fault == Fault::takes_rows_for_columns) a.block_rows = std::min(a.block_rows, a.block_cols);
  if (fault == Fault::scales_x_in_place) {
    scale<<<1, 32>>>(const_cast<T*>(a.x), a.block_cols * a.n_eqn, a.alpha);
    a.alpha = 1;
  }

  const dim3 block(a.n_var, threads / a.n_var);
  unsigned grid = blocks_for(a.block_rows, block.y);
  if (fault == Fault::grid_too_small) grid = blocks_for(a.block_rows * a.n_var, threads);
  if (fault == Fault::caps_grid) grid = std::min(grid, at / block.y);
  multiply<<<grid, block, 0, a.stream>>>(a, fault, at);
}

template void launch(Arguments<double>, Fault, int);

namespace {

using Contract = warpcheck::SpmvDeclaration<double, int>;

// A contract is no wider than its fault needs, since each fault has a sweep to itself.
Contract blocks(const std::string& name, int lo, int hi) {
  return warpcheck::spmv<double, int>("spmv_" + name).block_sizes(lo, hi);
}
Contract scalars(const std::string& name) { return blocks(name, 1, 1); }
Contract squares(const std::string& name, int size) { return blocks(name, size, size); }

template <class Declaration>
void put(Fault fault, Declaration declaration, int at = 0) {
  declaration.run([=](const auto& a) { launch(a, fault, at); });
}

/// The fault is in a path for matrices of more than `rows` rows with a row longer than `length`.
void put_past(int rows, int length, Fault fault, Contract contract, int at = 0) {
  contract.run([=](const auto& a) {
    const std::vector<int> row_ptr = to_host(a.row_ptr, a.block_rows + 1);
    int longest = 0;
    for (int row = 0; row < a.block_rows; ++row) {
      longest = std::max(longest, row_ptr[row + 1] - row_ptr[row]);
    }
    launch(a, a.block_rows > rows && longest > length ? fault : Fault::none, at);
  });
}

[[maybe_unused]] const bool declared = [] {
  put(Fault::none, blocks("twin", 1, 2)
                       .alpha_beta()
                       .any_block_order()
                       .any_index_base()
                       .unsorted_columns()
                       .tall_matrices()
                       .empty_problems()
                       .unaligned_pointers());

  put(Fault::skips_last_column, blocks("one_rectangle", 1, 8), 7 * 3);
  put(Fault::skips_last_column, blocks("one_large_square", 9, 16).square_blocks(), 13 * 13);
  put(Fault::repeats_fifth_block, blocks("one_shape_and_length", 1, 8).square_blocks(), 6 * 6);
  put(Fault::grid_too_small, squares("several_thread_blocks", 7));
  for (const int at : {77, 130, 255, 512, 1025}) {
    put(Fault::gap_at_row_length, scalars("row_length_" + std::to_string(at)), at);
    put(Fault::gap_at_row_count, scalars("row_count_" + std::to_string(at)), at);
  }
  put(Fault::takes_partners_length, scalars("uneven_neighbours"));
  put(Fault::skips_empty_first_row, scalars("empty_first_row"));
  put(Fault::skips_empty_middle_row, scalars("empty_middle_row"));
  put(Fault::skips_empty_last_row, scalars("empty_last_row"));
  put(Fault::skips_row_after_gap, scalars("run_of_empty_rows"), 1024);
  put(Fault::clamps_halo, scalars("halo"));
  put(Fault::caps_grid, scalars("many_rows"), 65536);
  put(Fault::caps_grid, scalars("more_rows_than_resident_threads"), 1024 * 256);
  put(Fault::columns_of_16_bits, scalars("many_columns"), 1);
  put(Fault::columns_of_16_bits, blocks("many_columns_of_one_shape", 1, 4).square_blocks(), 4 * 4);
  put(Fault::offsets_of_16_bits, scalars("many_blocks"));

  put(Fault::returns_if_alpha_is_zero, scalars("alpha_zero").alpha_beta());
  put(Fault::forgets_alpha_if_beta_is_one, scalars("alpha_with_beta_one").alpha_beta());
  put(Fault::scales_y_by_zero_beta, scalars("beta_zero").alpha_beta());
  put(Fault::takes_beta_for_one, scalars("beta_other").alpha_beta());
  put(Fault::sums_in_float, scalars("real_data"));
  // In float, the bound on the rounding of so long a row is wider than one of its terms.
  put(Fault::drops_block_of_long_row,
      warpcheck::spmv<float, int>("spmv_integer_data").block_sizes(1, 1), 32768);

  put(Fault::transposes_blocks, squares("transposed", 2));
  put(Fault::ignores_block_order, squares("block_order", 2).any_block_order());
  put(Fault::ignores_index_base, scalars("index_base").any_index_base());
  put(Fault::stops_at_falling_column, scalars("unsorted_columns").unsorted_columns());
  put(Fault::takes_rows_for_columns, scalars("tall_matrix").tall_matrices());
  put(Fault::launches_empty_grid, scalars("no_rows").empty_problems());

  put_past(0, 512, Fault::takes_beta_for_one, scalars("long_row_beta").alpha_beta());
  put_past(0, 512, Fault::ignores_block_order, squares("long_row_order", 2).any_block_order());
  put_past(0, 512, Fault::stops_at_falling_column, scalars("long_row_unsorted").unsorted_columns());
  put_past(0, 1024, Fault::sums_in_float, scalars("long_row_in_float"));
  put_past(1024, 0, Fault::takes_beta_for_one, scalars("many_rows_beta").alpha_beta());
  put_past(2048, 32, Fault::drops_block_of_long_row, scalars("many_rows_and_a_long_one"), 32);

  blocks("two_faults", 1, 2).square_blocks().alpha_beta().run([](const auto& a) {
    const Fault of_blocks = a.block_rows > 500 ? Fault::transposes_blocks : Fault::none;
    launch(a, a.n_var == 1 ? Fault::takes_beta_for_one : of_blocks);
  });
  // Paths for one shape. The first tests the alignment of all arrays but x.
  blocks("x_alone_unaligned", 1, 8).square_blocks().unaligned_pointers().run([](const auto& a) {
    const auto bits = [](const void* array) { return reinterpret_cast<std::size_t>(array) % 32; };
    const bool others_aligned = bits(a.row_ptr) + bits(a.col_ind) + bits(a.values) + bits(a.y) == 0;
    const bool breaks = a.n_var == 4 && others_aligned && bits(a.x) == 16;
    launch(a, breaks ? Fault::transposes_blocks : Fault::none);
  });
  for (const int factor : {0, 1}) {
    blocks("both_factors_" + std::to_string(factor), 1, 8)
        .square_blocks()
        .alpha_beta()
        .run([=](const auto& a) {
          if (a.n_var != 5 || a.alpha != factor || a.beta != factor) launch(a);
        });
  }
  scalars("tiny_values").run([](const auto& a) {
    const auto is_tiny = [](double value) { return value != 0 && std::abs(value) < 1e-12; };
    const std::vector<double> values = to_host(a.values, a.blocks);
    launch(
        a,
        std::any_of(values.begin(), values.end(), is_tiny) ? Fault::skips_last_column : Fault::none,
        1);
  });

  put(Fault::adds_to_y, scalars("poisoned_output"));
  put(Fault::scales_x_in_place, scalars("input_changed").alpha_beta());
  put(Fault::prefetches_past_end, scalars("exact_buffers"));
  put(Fault::loads_pairs, squares("unaligned", 2).unaligned_pointers());
  return true;
}();

}  // namespace
}  // namespace corpus::faulty_spmv
