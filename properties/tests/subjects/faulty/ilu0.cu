// A level-scheduled block ILU0 into which one fault at a time can be put.

#include <string>
#include <utility>

#include <warpcheck/warpcheck.hpp>

#include "../common/dense_blocks.cuh"
#include "../common/levels.hpp"
#include "../common/progress.cuh"

namespace corpus {
namespace {

using Arguments = warpcheck::Ilu0Arguments<double, int>;

/// `at` is a number that goes with some faults.
enum class Fault {
  none,
  keeps_diagonal_of_pivot,  ///< Alone, in blocks of size `at`.
  multiplies_from_left,
  updates_diagonal_only,
  updates_start_of_row_only,     ///< Its first `at` blocks.
  updates_by_start_of_row_only,  ///< Late in a row, by the first `at` blocks of U.
  lumps_fill,
  reverses_lower_levels,  ///< For the upper triangle, as a symmetric pattern would allow.
  levels_of_8_bits,
  caps_level,         ///< At `at` rows.
  gap_at_row_length,  ///< The solve takes a row of `at` blocks for a diagonal one.
  absolute_pivot_threshold,
  ignores_relaxation,
  clears_x_first,
  factors_in_input,
  ignores_update,  ///< From number `at` on.
  solves_once,     ///< Its counter of finished levels is reset only by a factorization.
  accepts_missing_diagonal,
  accepts_zero_pivot,
  checks_pivots_of_input,  ///< And not those that elimination leaves.
  checks_pivots_at_set_up_only,
  names_no_row,
};

constexpr int threads = 32;

// Here and below, one thread for each row of a level.
__global__ void factor_level(Arguments a, double* lu, const int* rows, int count, unsigned* broken,
                             Fault fault, int at) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const int row = rows[index];
  const int n = a.n_var;
  const auto block = [&](int k) { return lu + k * n * n; };
  const int diagonal = find_block(a, row, row);
  const bool zero_at_first = *block(diagonal) == 0;
  for (int k = a.row_ptr[row]; k < diagonal; ++k) {
    const int above = a.col_ind[k];
    const int pivot = find_block(a, above, above);
    const bool swapped = fault == Fault::multiplies_from_left;
    multiply(n, n, block(swapped ? pivot : k), block(swapped ? k : pivot), block(k));
    for (int u = pivot + 1; u < a.row_ptr[above + 1]; ++u) {
      int target = find_block(a, row, a.col_ind[u]);
      if (fault == Fault::lumps_fill && target < 0) target = diagonal;
      if (fault == Fault::updates_diagonal_only && target != diagonal) continue;
      if (fault == Fault::updates_start_of_row_only && target - a.row_ptr[row] >= at) continue;
      if (fault == Fault::updates_by_start_of_row_only && min(k - a.row_ptr[row], u - pivot) > at)
        continue;
      if (target >= 0) subtract_product(n, n, block(k), block(u), block(target));
    }
  }
  for (int i = 0; fault == Fault::keeps_diagonal_of_pivot && n == at && i < n * n; ++i) {
    if (i % (n + 1) != 0) block(diagonal)[i] = 0;
  }
  if (invert(n, block(diagonal), fault == Fault::absolute_pivot_threshold ? exp10(-1.0 * at) : 0))
    return;
  if (fault != Fault::checks_pivots_of_input || zero_at_first) atomicMin(broken, row);
}

__global__ void solve_level(Arguments a, const double* lu, const int* rows, int count, bool lower,
                            int gap) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const int row = rows[index];
  const int n = a.n_var;
  const bool in_gap = a.row_ptr[row + 1] - a.row_ptr[row] == gap;
  double* const x = a.x + row * n;
  for (int i = 0; i < n && lower; ++i) x[i] = a.relaxation * a.rhs[row * n + i];
  int k = lower ? a.row_ptr[row] : a.row_ptr[row + 1] - 1;
  for (; a.col_ind[k] != row; k += lower ? 1 : -1) {
    if (!in_gap) subtract_product(n, 1, lu + k * n * n, a.x + a.col_ind[k] * n, x);
  }
  if (!lower) multiply(n, 1, lu + k * n * n, x, x);
}

// The waiting of a backward solve with no levels, at one thread block for each row. Blocks start in
// order, so the first must take the last row.
__global__ void wait_upwards(Arguments a, Progress progress, bool from_last_row) {
  const int row = from_last_row ? a.block_rows - 1 - blockIdx.x : blockIdx.x;
  for (int k = a.row_ptr[row + 1] - 1; a.col_ind[k] > row; --k) progress.wait_for(a.col_ind[k]);
  progress.finish(row);
}

class Ilu0 {
 public:
  Ilu0(const Arguments& a, Fault fault, int at)
      : fault_(fault), at_(at), copy_(a.blocks * a.n_var * a.n_var) {
    const auto row_ptr = to_host(a.row_ptr, a.block_rows + 1);
    const auto col_ind = to_host(a.col_ind, a.blocks);
    for (int row = 0; row < a.block_rows; ++row) {
      if (std::count(col_ind.data() + row_ptr[row], col_ind.data() + row_ptr[row + 1], row) > 0) {
        continue;
      }
      if (fault == Fault::accepts_missing_diagonal) return;
      refuse(row);
    }
    std::vector<int> lower = level_of_each_row(row_ptr, col_ind, Triangle::lower);
    std::vector<int> upper = level_of_each_row(row_ptr, col_ind, Triangle::upper);
    const int deepest = *std::max_element(lower.begin(), lower.end());
    for (int row = 0; row < a.block_rows; ++row) {
      if (fault == Fault::reverses_lower_levels) upper[row] = deepest - lower[row];
      if (fault == Fault::levels_of_8_bits) lower[row] %= 256;
    }
    lower_ = Levels(lower, nullptr);
    upper_ = Levels(upper, nullptr);
    factor(a);
  }

  void update(const Arguments& a) {
    if (fault_ == Fault::checks_pivots_at_set_up_only) fault_ = Fault::accepts_zero_pivot;
    if (fault_ != Fault::ignores_update || ++updates_ < at_) factor(a);
  }

  void apply(Arguments a) {
    if (std::exchange(solved_, true) && fault_ == Fault::solves_once) return;
    if (fault_ == Fault::ignores_relaxation) a.relaxation = 1;
    if (fault_ == Fault::clears_x_first) {
      check(cudaMemset(a.x, 0, a.block_rows * a.n_var * sizeof(double)));
    }
    const int gap = fault_ == Fault::gap_at_row_length ? at_ : 0;
    for (const bool lower : {true, false}) {
      (lower ? lower_ : upper_).for_each([&](const int* rows, int count) {
        if (fault_ == Fault::caps_level) count = std::min(count, at_);
        solve_level<<<blocks_for(count, threads), threads>>>(a, lu(a), rows, count, lower, gap);
      });
    }
  }

 private:
  double* lu(const Arguments& a) const {
    return fault_ == Fault::factors_in_input ? const_cast<double*>(a.values) : copy_.data();
  }

  void factor(const Arguments& a) {
    solved_ = false;
    copy(copy_.data(), a.values, copy_.size());
    broken_.fill_bytes(0xff);
    lower_.for_each([&](const int* rows, int count) {
      factor_level<<<blocks_for(count, threads), threads>>>(a, lu(a), rows, count, broken_.data(),
                                                            fault_, at_);
    });
    const unsigned row = to_host(broken_.data(), 1)[0];
    if (row != ~0U && fault_ != Fault::accepts_zero_pivot) refuse(row);
  }

  [[noreturn]] void refuse(unsigned row) const {
    throw std::domain_error(fault_ == Fault::names_no_row
                                ? "a pivot is missing"
                                : "no pivot in row " + std::to_string(row));
  }

  Fault fault_;
  int at_;
  int updates_ = 0;
  bool solved_ = false;
  DeviceArray<double> copy_;
  DeviceArray<unsigned> broken_{1};
  Levels lower_;
  Levels upper_;
};

using Contract = warpcheck::Ilu0Declaration<double, int>;

// A contract is no wider than its fault needs, since each fault has a sweep to itself.
Contract blocks(const std::string& name, int lo, int hi) {
  return warpcheck::ilu0<double, int>("ilu0_" + name).block_sizes(lo, hi);
}
Contract scalars(const std::string& name) { return blocks(name, 1, 1); }

/// The fault is in a path for matrices of more than `rows` rows.
void put_past(int rows, Fault fault, Contract contract, int at = 0) {
  contract
      .set_up([=](const auto& a) { return Ilu0(a, a.block_rows > rows ? fault : Fault::none, at); })
      .update([](Ilu0& ilu, const auto& a) { ilu.update(a); })
      .apply([](Ilu0& ilu, const auto& a) { ilu.apply(a); });
}

void put(Fault fault, const Contract& contract, int at = 0) { put_past(0, fault, contract, at); }

[[maybe_unused]] const bool declared = [] {
  put(Fault::none, blocks("twin", 1, 2)
                       .sizes(1, 300)
                       .relaxation()
                       .in_place_or_not()
                       .refuses_missing_diagonal()
                       .refuses_zero_pivot());
  put(Fault::keeps_diagonal_of_pivot, blocks("one_block_size", 1, 8), 7);
  put(Fault::multiplies_from_left, blocks("order_of_blocks", 1, 2));
  put(Fault::updates_diagonal_only, scalars("triangles"));
  put(Fault::lumps_fill, scalars("fill"));
  put(Fault::reverses_lower_levels, scalars("unsymmetric_pattern"));
  put(Fault::levels_of_8_bits, scalars("deep_chain"));
  put(Fault::caps_level, scalars("wide_level"), 1024);
  put(Fault::caps_level, scalars("many_rows"), 65536);
  for (const int at : {17, 33, 65}) {
    put(Fault::gap_at_row_length, scalars("row_length_" + std::to_string(at)), at);
  }
  put(Fault::updates_start_of_row_only, scalars("very_long_row"), 128);
  put(Fault::updates_by_start_of_row_only, scalars("long_rows_that_meet"), 32);
  put_past(1024, Fault::updates_diagonal_only, scalars("many_rows_triangles"));
  put_past(256, Fault::ignores_relaxation, scalars("many_rows_relaxation").relaxation());
  put_past(256, Fault::ignores_update, scalars("many_rows_update"), 1);
  put(Fault::absolute_pivot_threshold, scalars("badly_scaled"), 12);
  put(Fault::absolute_pivot_threshold, scalars("tiny_matrix"), 30);
  put(Fault::ignores_relaxation, scalars("relaxation").relaxation());
  put(Fault::clears_x_first, scalars("in_place").in_place_or_not());
  put(Fault::factors_in_input, scalars("input_changed"));

  put(Fault::ignores_update, scalars("first_update"), 1);
  put(Fault::ignores_update, scalars("second_update"), 2);
  put(Fault::solves_once, scalars("second_apply"));

  put(Fault::accepts_missing_diagonal, scalars("missing_diagonal").refuses_missing_diagonal());
  put(Fault::accepts_zero_pivot, scalars("zero_pivot").refuses_zero_pivot());
  put(Fault::checks_pivots_of_input, scalars("cancelled_pivot").refuses_zero_pivot());
  put(Fault::checks_pivots_at_set_up_only, scalars("zero_pivot_in_update").refuses_zero_pivot());
  put(Fault::names_no_row, scalars("unnamed_row").refuses_zero_pivot());

  for (const bool right : {true, false}) {
    scalars(right ? "block_order_twin" : "block_order").run([=](const Arguments& a) {
      Ilu0(a, Fault::none, 0).apply(a);
      const DeviceArray<int> done(a.block_rows);
      done.fill_bytes(0);
      wait_upwards<<<a.block_rows, 1>>>(a, {nullptr, done.data()}, right);
    });
  }

  warpcheck::dilu<double, int>("dilu_is_ilu0").block_sizes(1, 1).run([](const auto& a) {
    Ilu0(a, Fault::none, 0).apply(a);
  });
  return true;
}();

}  // namespace
}  // namespace corpus
