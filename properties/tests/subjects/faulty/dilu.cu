// A level-scheduled block DILU into which one fault at a time can be put.

#include <string>

#include <warpcheck/warpcheck.hpp>

#include "../common/dense_blocks.cuh"
#include "../common/levels.hpp"

namespace corpus {
namespace {

using Arguments = warpcheck::DiluArguments<double, int>;

/// `at` is a number that goes with some faults. The mirror of block (i, j) is (j, i).
enum class Fault {
  none,
  is_gauss_seidel,  ///< D is A's own diagonal, in blocks of size `at`.
  takes_block_for_mirror,
  takes_transpose_for_mirror,
  assumes_mirror,         ///< Where there is none, it takes the block at which the search ends.
  searches_start_of_row,  ///< For the mirror, among the first `at` blocks.
  exchanges_factors,
  divides_by_diagonal_of_a,  ///< In place of D(j).
  omits_inverse_on_way_up,
  joins_levels,           ///< Of the factorization, two by two.
  reverses_lower_levels,  ///< For the upper triangle, as a symmetric pattern would allow.
  ignores_update,
  accepts_zero_pivot,
};

constexpr int threads = 32;

__device__ int find_mirror(const Arguments& a, int row, int above, Fault fault, int at) {
  int k = a.row_ptr[above];
  while (k + 1 < a.row_ptr[above + 1] && a.col_ind[k] < row) ++k;
  if (fault == Fault::searches_start_of_row && k - a.row_ptr[above] >= at) return -1;
  return a.col_ind[k] == row || fault == Fault::assumes_mirror ? k : -1;
}

// Here and below, one thread for each row of a level.
__global__ void invert_level(Arguments a, double* inverses, const int* rows, int count,
                             unsigned* broken, Fault fault, int at) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const int row = rows[index];
  const int n = a.n_var;
  const auto load = [&](int k, double* to, bool transposed = false) {
    for (int i = 0; i < n * n; ++i)
      to[i] = a.values[k * n * n + (transposed ? i % n * n + i / n : i)];
  };
  const int diagonal = find_block(a, row, row);
  double* const d = inverses + row * n * n;
  load(diagonal, d);
  for (int k = a.row_ptr[row]; k < diagonal && (fault != Fault::is_gauss_seidel || n != at); ++k) {
    const int above = a.col_ind[k];
    const int mirror = find_mirror(a, row, above, fault, at);
    if (mirror < 0) continue;
    const bool transposed = fault == Fault::takes_transpose_for_mirror;
    const bool exchanged = fault == Fault::exchanges_factors;
    double left[largest_block * largest_block];
    double right[largest_block * largest_block];
    const double* middle = inverses + above * n * n;
    if (fault == Fault::divides_by_diagonal_of_a) {
      load(find_block(a, above, above), right);
      invert(n, right);
      middle = right;
    }
    multiply(n, n, a.values + (exchanged ? mirror : k) * n * n, middle, left);
    load(transposed || exchanged || fault == Fault::takes_block_for_mirror ? k : mirror, right,
         transposed);
    subtract_product(n, n, left, right, d);
  }
  if (!invert(n, d) && fault != Fault::accepts_zero_pivot) atomicMin(broken, row);
}

__global__ void sweep_level(Arguments a, const double* inverses, const int* rows, int count,
                            bool lower, Fault fault) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const int row = rows[index];
  const int n = a.n_var;
  double sum[largest_block];
  for (int i = 0; i < n; ++i) sum[i] = lower ? a.rhs[row * n + i] : 0;
  int k = lower ? a.row_ptr[row] : a.row_ptr[row + 1] - 1;
  for (; a.col_ind[k] != row; k += lower ? 1 : -1) {
    subtract_product(n, 1, a.values + k * n * n, a.x + a.col_ind[k] * n, sum);
  }
  if (lower || fault != Fault::omits_inverse_on_way_up)
    multiply(n, 1, inverses + row * n * n, sum, sum);
  for (int i = 0; i < n; ++i) a.x[row * n + i] = lower ? sum[i] : a.x[row * n + i] + sum[i];
}

class Dilu {
 public:
  Dilu(const Arguments& a, Fault fault, int at)
      : fault_(fault), at_(at), inverses_(a.block_rows * a.n_var * a.n_var) {
    const auto row_ptr = to_host(a.row_ptr, a.block_rows + 1);
    const auto col_ind = to_host(a.col_ind, a.blocks);
    std::vector<int> lower = level_of_each_row(row_ptr, col_ind, Triangle::lower);
    std::vector<int> upper = level_of_each_row(row_ptr, col_ind, Triangle::upper);
    lower_ = Levels(lower, nullptr);
    const int deepest = *std::max_element(lower.begin(), lower.end());
    for (int row = 0; row < a.block_rows; ++row) {
      if (fault == Fault::reverses_lower_levels) upper[row] = deepest - lower[row];
      if (fault == Fault::joins_levels) lower[row] /= 2;
    }
    upper_ = Levels(upper, nullptr);
    factoring_ = Levels(lower, nullptr);
    factor(a);
  }

  void update(const Arguments& a) {
    if (fault_ != Fault::ignores_update) factor(a);
  }

  void apply(const Arguments& a) const {
    for (const bool lower : {true, false}) {
      (lower ? lower_ : upper_).for_each([&](const int* rows, int count) {
        sweep_level<<<blocks_for(count, threads), threads>>>(a, inverses_.data(), rows, count,
                                                             lower, fault_);
      });
    }
  }

 private:
  void factor(const Arguments& a) {
    broken_.fill_bytes(0xff);
    factoring_.for_each([&](const int* rows, int count) {
      invert_level<<<blocks_for(count, threads), threads>>>(a, inverses_.data(), rows, count,
                                                            broken_.data(), fault_, at_);
    });
    const unsigned row = to_host(broken_.data(), 1)[0];
    if (row != ~0U) throw std::domain_error("no pivot in row " + std::to_string(row));
  }

  Fault fault_;
  int at_;
  DeviceArray<double> inverses_;
  DeviceArray<unsigned> broken_{1};
  Levels factoring_;
  Levels lower_;
  Levels upper_;
};

using Contract = warpcheck::DiluDeclaration<double, int>;

// A contract is no wider than its fault needs, since each fault has a sweep to itself.
Contract blocks(const std::string& name, int lo, int hi) {
  return warpcheck::dilu<double, int>("dilu_" + name).block_sizes(lo, hi);
}
Contract scalars(const std::string& name) { return blocks(name, 1, 1); }

void put(Fault fault, Contract contract, int at = 0) {
  contract.set_up([=](const auto& a) { return Dilu(a, fault, at); })
      .update([](Dilu& dilu, const auto& a) { dilu.update(a); })
      .apply([](Dilu& dilu, const auto& a) { dilu.apply(a); });
}

[[maybe_unused]] const bool declared = [] {
  put(Fault::none, blocks("twin", 1, 2).sizes(1, 300).refuses_zero_pivot());
  put(Fault::is_gauss_seidel, blocks("one_block_size", 1, 8), 6);
  put(Fault::takes_block_for_mirror, scalars("block_for_mirror"));
  put(Fault::takes_transpose_for_mirror, blocks("transpose_for_mirror", 2, 2));
  put(Fault::exchanges_factors, blocks("order_of_blocks", 1, 2));
  put(Fault::divides_by_diagonal_of_a, scalars("no_recurrence"));
  put(Fault::omits_inverse_on_way_up, scalars("way_up"));
  put(Fault::assumes_mirror, scalars("missing_mirror"));
  put(Fault::reverses_lower_levels, scalars("unsymmetric_levels"));
  put(Fault::joins_levels, scalars("joined_levels"));
  put(Fault::searches_start_of_row, scalars("long_row"), 32);
  put(Fault::searches_start_of_row, scalars("very_long_row"), 128);
  put(Fault::ignores_update, scalars("update"));
  put(Fault::accepts_zero_pivot, scalars("zero_pivot").refuses_zero_pivot());
  return true;
}();

}  // namespace
}  // namespace corpus
