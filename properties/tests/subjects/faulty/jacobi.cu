// A block Jacobi into which one fault at a time can be put.

#include <algorithm>
#include <string>

#include <warpcheck/warpcheck.hpp>

#include "../common/dense_blocks.cuh"
#include "../common/device_array.hpp"

namespace corpus {
namespace {

using Arguments = warpcheck::JacobiArguments<double, int>;

/// `at` is a number that goes with some faults.
enum class Fault {
  none,
  transposes_inverse,
  ignores_block_order,
  inverts_scalar_diagonal,  ///< Alone, in blocks of size `at`.
  keeps_inverse_in_float,
  takes_first_block,        ///< For the diagonal one.
  stops_at_higher_column,   ///< In its search for the diagonal, as ascending columns would allow.
  searches_start_of_row,    ///< Its first `at` blocks.
  caps_rows,                ///< At `at`.
  writes_x_while_it_reads,  ///< With no barrier between the threads of a block row.
  ignores_relaxation,
  ignores_update,
  accepts_missing_diagonal,
  accepts_zero_pivot,
};

/// Whole block rows of each size up to 8 fit a thread block.
int threads_for(int n) { return 64 / n * n; }

// One thread for each block row. The inverses are in the order of the matrix's entries.
__global__ void invert_blocks(Arguments a, double* inverses, unsigned* broken, Fault fault,
                              int at) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.block_rows) return;
  const int n = a.n_var;
  int k = a.row_ptr[row];
  const int last = a.row_ptr[row + 1] - 1;
  for (; k < last && a.col_ind[k] != row && fault != Fault::takes_first_block; ++k) {
    if (fault == Fault::stops_at_higher_column && a.col_ind[k] > row) break;
    if (fault == Fault::searches_start_of_row && k - a.row_ptr[row] == at - 1) break;
  }
  bool missing = true;
  for (int j = a.row_ptr[row]; j <= last; ++j) missing = missing && a.col_ind[j] != row;
  if (missing && fault != Fault::accepts_missing_diagonal) atomicMin(broken, row);

  double* const inverse = inverses + row * n * n;
  for (int i = 0; i < n * n; ++i) {
    const int from = fault == Fault::transposes_inverse ? i % n * n + i / n : i;
    const bool dropped = fault == Fault::inverts_scalar_diagonal && n == at && i % (n + 1) != 0;
    inverse[i] = k > last || dropped ? 0 : a.values[k * n * n + from];
  }
  if (!invert(n, inverse) && fault != Fault::accepts_zero_pivot) atomicMin(broken, row);
  for (int i = 0; fault == Fault::keeps_inverse_in_float && i < n * n; ++i) {
    inverse[i] = static_cast<float>(inverse[i]);
  }
}

// One thread for each unknown.
__global__ void multiply_blocks(Arguments a, const double* inverses, Fault fault) {
  const int unknown = blockIdx.x * blockDim.x + threadIdx.x;
  const int n = a.n_var;
  const int i = unknown % n;
  const bool active = unknown < a.block_rows * n;
  const bool column_major = a.column_major && fault != Fault::ignores_block_order;
  double sum = 0;
  for (int j = 0; active && j < n; ++j) {
    sum += inverses[(unknown - i) * n + (column_major ? j * n + i : i * n + j)] *
           a.rhs[unknown - i + j];
  }
  if (fault != Fault::writes_x_while_it_reads) __syncthreads();
  if (active) a.x[unknown] = fault == Fault::ignores_relaxation ? sum : a.relaxation * sum;
}

class Jacobi {
 public:
  Jacobi(const Arguments& a, Fault fault, int at)
      : fault_(fault), at_(at), inverses_(a.block_rows * a.n_var * a.n_var) {
    factor(a);
  }

  void update(const Arguments& a) {
    if (fault_ != Fault::ignores_update) factor(a);
  }

  void apply(Arguments a) const {
    if (fault_ == Fault::caps_rows) a.block_rows = std::min(a.block_rows, at_);
    if (a.inverses != nullptr) return copy(a.inverses, inverses_.data(), inverses_.size());
    const int threads = threads_for(a.n_var);
    multiply_blocks<<<blocks_for(a.block_rows * a.n_var, threads), threads>>>(a, inverses_.data(),
                                                                              fault_);
  }

 private:
  void factor(const Arguments& a) {
    broken_.fill_bytes(0xff);
    invert_blocks<<<blocks_for(a.block_rows, 32), 32>>>(a, inverses_.data(), broken_.data(), fault_,
                                                        at_);
    const unsigned row = to_host(broken_.data(), 1)[0];
    if (row != ~0U) throw std::domain_error("no pivot in row " + std::to_string(row));
  }

  Fault fault_;
  int at_;
  DeviceArray<double> inverses_;
  DeviceArray<unsigned> broken_{1};
};

using Contract = warpcheck::JacobiDeclaration<double, int>;

// A contract is no wider than its fault needs, since each fault has a sweep to itself.
Contract blocks(const std::string& name, int lo, int hi) {
  return warpcheck::jacobi<double, int>("jacobi_" + name).block_sizes(lo, hi);
}
Contract scalars(const std::string& name) { return blocks(name, 1, 1); }

void put(Fault fault, Contract contract, int at = 0) {
  contract.set_up([=](const auto& a) { return Jacobi(a, fault, at); })
      .update([](Jacobi& jacobi, const auto& a) { jacobi.update(a); })
      .apply([](Jacobi& jacobi, const auto& a) { jacobi.apply(a); });
}

[[maybe_unused]] const bool declared = [] {
  put(Fault::none, blocks("twin", 1, 2)
                       .sizes(1, 300)
                       .any_block_order()
                       .unsorted_columns()
                       .relaxation()
                       .in_place_or_not()
                       .refuses_missing_diagonal()
                       .refuses_zero_pivot());
  put(Fault::transposes_inverse, blocks("transposed", 1, 2));
  put(Fault::ignores_block_order, blocks("block_order", 2, 2).any_block_order());
  put(Fault::inverts_scalar_diagonal, blocks("one_block_size", 1, 8), 5);
  put(Fault::keeps_inverse_in_float, scalars("inverse_in_float"));
  put(Fault::takes_first_block, scalars("diagonal_first"));
  put(Fault::stops_at_higher_column, scalars("unsorted_columns").unsorted_columns());
  put(Fault::searches_start_of_row, scalars("long_row"), 32);
  put(Fault::searches_start_of_row, scalars("very_long_row"), 128);
  put(Fault::caps_rows, scalars("many_rows"), 65536);
  put(Fault::writes_x_while_it_reads, blocks("in_place", 2, 2).in_place_or_not());
  put(Fault::ignores_relaxation, scalars("relaxation").relaxation());
  put(Fault::ignores_update, scalars("update"));
  put(Fault::accepts_missing_diagonal, scalars("missing_diagonal").refuses_missing_diagonal());
  put(Fault::accepts_zero_pivot, scalars("zero_pivot").refuses_zero_pivot());

  put(Fault::transposes_inverse, blocks("inverses_transposed", 1, 2).writes_inverses());
  put(Fault::ignores_update, scalars("inverses_update").writes_inverses());
  return true;
}();

}  // namespace
}  // namespace corpus
