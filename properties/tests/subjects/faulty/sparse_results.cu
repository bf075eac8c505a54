// SpGEMM, addition, transposition and assembly, into which one fault at a time can be put. Each
// adds its terms to a hash table, which the host then sorts.

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include <warpcheck/warpcheck.hpp>

#include "../common/device_array.hpp"

namespace corpus {
namespace {

using Matrix = warpcheck::BlockCsr<double, int>;
using Key = unsigned long long;
constexpr Key unused = ~Key{0};

enum class Fault {
  none,
  caps_table,     ///< At 512 places, and drops what does not fit.
  probes_little,  ///< It gives up after 16 slots.
  keys_of_32_bits,
  adds_without_atomics,
  keeps_last_term,
  leaves_rows_unsorted,
  forgets_last_empty_rows,
  drops_zeros,
  mirrors_blocks,  ///< Or fails to.
  stops_long_row,  ///< After 32 blocks.
};

struct Table {
  Key* keys;
  double* values;
  int slots;
  int columns;
  int area;
  Fault fault;

  __device__ void add(int row, int column, int entry, double term) const {
    Key key = static_cast<Key>(row) * columns + column;
    if (fault == Fault::keys_of_32_bits) key = static_cast<unsigned>(key);
    const int tries = fault == Fault::probes_little ? 16 : slots;
    const Key start = fault == Fault::probes_little ? key : key * 0x9e3779b97f4a7c15 >> 32;
    for (int i = 0; i < tries; ++i) {
      const int slot = (start + i) % slots;
      const Key found = atomicCAS(&keys[slot], unused, key);
      if (found != unused && found != key) continue;
      double& sum = values[slot * area + entry];
      if (fault == Fault::keeps_last_term) {
        atomicExch(reinterpret_cast<Key*>(&sum), __double_as_longlong(term));
      } else {
        fault == Fault::adds_without_atomics ? sum += term : atomicAdd(&sum, term);
      }
      return;
    }
  }

  __device__ int end_of(const Matrix& a, int row) const {
    return fault == Fault::stops_long_row ? min(a.row_ptr[row + 1], a.row_ptr[row] + 32)
                                          : a.row_ptr[row + 1];
  }
};

// These two have a warp for each block row.

__global__ void add_products(Matrix left, Matrix right, Table table) {
  const int n = left.n_var;
  const bool commuted = table.fault == Fault::mirrors_blocks;
  for (int i = left.row_ptr[blockIdx.x] + threadIdx.x; i < left.row_ptr[blockIdx.x + 1]; i += 32) {
    for (int j = right.row_ptr[left.col_ind[i]]; j < table.end_of(right, left.col_ind[i]); ++j) {
      const double* const a = commuted ? right.values + j * n * n : left.values + i * n * n;
      const double* const b = commuted ? left.values + i * n * n : right.values + j * n * n;
      for (int e = 0; e < n * n; ++e) {
        double sum = 0;
        for (int k = 0; k < n; ++k) sum += a[e / n * n + k] * b[k * n + e % n];
        table.add(blockIdx.x, right.col_ind[j], e, sum);
      }
    }
  }
}

__global__ void add_matrix(Matrix a, bool transposed, Table table) {
  const int row = blockIdx.x;
  const bool mirrored = transposed != (table.fault == Fault::mirrors_blocks);
  for (int k = a.row_ptr[row] * table.area + threadIdx.x; k < table.end_of(a, row) * table.area;
       k += 32) {
    const int column = a.col_ind[k / table.area];
    const int e = k % table.area;
    table.add(transposed ? column : row, transposed ? row : column,
              mirrored ? e % a.n_eqn * a.n_var + e / a.n_eqn : e, a.values[k]);
  }
}

__global__ void add_triplets(warpcheck::AssembleArguments<double, int> a, Table table) {
  const int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k < a.blocks * table.area)
    table.add(a.row_ind[k / table.area], a.col_ind[k / table.area], k % table.area, a.values[k]);
}

void deliver(const Table& table, int rows, const warpcheck::CsrResult<double, int>& result) {
  const auto keys = to_host(table.keys, table.slots);
  const auto sums = to_host(table.values, table.slots * table.area);
  std::vector<int> used;
  for (int slot = 0; slot < table.slots; ++slot) {
    const bool dropped = table.fault == Fault::drops_zeros && sums[slot * table.area] == 0;
    if (keys[slot] != unused && !dropped) used.push_back(slot);
  }
  const Key ignored = table.fault == Fault::leaves_rows_unsorted ? table.columns : 1;
  std::stable_sort(used.begin(), used.end(),
                   [&](int a, int b) { return keys[a] / ignored < keys[b] / ignored; });
  std::vector<int> row_ptr(rows + 1);
  std::vector<int> col_ind;
  std::vector<double> values;
  for (const int slot : used) {
    ++row_ptr[keys[slot] / table.columns + 1];
    col_ind.push_back(keys[slot] % table.columns);
    std::copy_n(&sums[slot * table.area], table.area, std::back_inserter(values));
  }
  if (table.fault == Fault::forgets_last_empty_rows && !used.empty())
    row_ptr.resize(keys[used.back()] / table.columns + 2);
  std::partial_sum(row_ptr.begin(), row_ptr.end(), row_ptr.begin());
  const auto c = result(used.size());
  copy(c.row_ptr, row_ptr.data(), row_ptr.size());
  copy(c.col_ind, col_ind.data(), col_ind.size());
  copy(c.values, values.data(), values.size());
}

struct Shape {
  int rows;
  int columns;
  int area;
  std::size_t terms;
};

template <class Fill>
void gather(Shape shape, const warpcheck::CsrResult<double, int>& result, Fault fault, Fill fill) {
  int slots = 1;
  while (slots <= 2 * static_cast<int>(shape.terms)) slots *= 2;
  if (fault == Fault::caps_table) slots = std::min(slots, 512);
  const DeviceArray<Key> keys(slots);
  const DeviceArray<double> values(slots * shape.area);
  keys.fill_bytes(0xff);
  values.fill_bytes(0);
  const Table table{keys.data(), values.data(), slots, shape.columns, shape.area, fault};
  fill(table);
  deliver(table, shape.rows, result);
}

void launch(const warpcheck::SpgemmArguments<double, int>& a, Fault fault) {
  Shape shape{a.left.block_rows, a.right.block_cols, a.n_var * a.n_var, 0};
  const auto offsets = to_host(a.right.row_ptr, a.right.block_rows + 1);
  for (const int row : to_host(a.left.col_ind, a.left.blocks))
    shape.terms += offsets[row + 1] - offsets[row];
  gather(shape, a.result, fault,
         [&](Table table) { add_products<<<shape.rows, 32>>>(a.left, a.right, table); });
}

void launch(const warpcheck::SpaddArguments<double, int>& a, Fault fault) {
  const Shape shape{a.left.block_rows, a.left.block_cols, a.n_var * a.n_var,
                    static_cast<std::size_t>(a.left.blocks + a.right.blocks)};
  gather(shape, a.result, fault, [&](Table table) {
    for (const Matrix& term : {a.left, a.right}) add_matrix<<<shape.rows, 32>>>(term, false, table);
  });
}

void launch(const warpcheck::TransposeArguments<double, int>& a, Fault fault) {
  gather({a.block_cols, a.block_rows, a.n_var * a.n_eqn, static_cast<std::size_t>(a.blocks)},
         a.result, fault, [&](Table table) { add_matrix<<<a.block_rows, 32>>>(a, true, table); });
}

void launch(const warpcheck::AssembleArguments<double, int>& a, Fault fault) {
  gather({a.block_rows, a.block_cols, a.n_var * a.n_var, static_cast<std::size_t>(a.blocks)},
         a.result, fault,
         [&](Table table) { add_triplets<<<a.blocks * table.area / 64 + 1, 64>>>(a, table); });
}

template <class Contract>
void put(Fault fault, Contract contract, int largest = 1) {
  contract.block_sizes(1, largest).run([=](const auto& a) { launch(a, fault); });
}

[[maybe_unused]] const bool declared = [] {
  const auto spgemm = warpcheck::spgemm<double>;
  put(Fault::none, spgemm("spgemm_twin").exact_pattern().tall_matrices(), 2);
  put(Fault::drops_zeros, spgemm("spgemm_pruned_twin").sizes(1, 40));
  put(Fault::caps_table, spgemm("spgemm_full_table").sizes(1, 2));
  put(Fault::probes_little, spgemm("spgemm_collisions").sizes(1, 2).row_lengths(0, 6));
  put(Fault::adds_without_atomics, spgemm("spgemm_no_atomics"));
  put(Fault::mirrors_blocks, spgemm("spgemm_commuted"), 2);
  put(Fault::drops_zeros, spgemm("spgemm_cancelled").exact_pattern());
  put(Fault::leaves_rows_unsorted, spgemm("spgemm_unsorted"));

  const auto spadd = warpcheck::spadd<double>;
  put(Fault::none, spadd("spadd_twin").exact_pattern().duplicate_entries(), 2);
  put(Fault::keeps_last_term, spadd("spadd_overwrites"));
  put(Fault::stops_long_row, spadd("spadd_long_row"));
  put(Fault::forgets_last_empty_rows, spadd("spadd_empty_rows"));
  put(Fault::drops_zeros, spadd("spadd_cancelled").exact_pattern());

  const auto transpose = warpcheck::transpose<double>;
  put(Fault::none, transpose("transpose_twin").unsorted_columns().tall_matrices(), 3);
  put(Fault::mirrors_blocks, transpose("transpose_plain_blocks"), 2);
  put(Fault::leaves_rows_unsorted, transpose("transpose_unsorted"));
  put(Fault::forgets_last_empty_rows, transpose("transpose_empty_columns"));
  put(Fault::stops_long_row, transpose("transpose_long_row"));

  const auto assemble = warpcheck::assemble<double>;
  put(Fault::none, assemble("assemble_twin").exact_pattern(), 2);
  put(Fault::none, assemble("assemble_unchecked").refuses_invalid_pattern());
  put(Fault::keeps_last_term, assemble("assemble_overwrites"));
  put(Fault::adds_without_atomics, assemble("assemble_no_atomics"));
  put(Fault::keys_of_32_bits, assemble("assemble_short_keys"));
  put(Fault::forgets_last_empty_rows, assemble("assemble_empty_rows"));
  return true;
}();

}  // namespace
}  // namespace corpus
