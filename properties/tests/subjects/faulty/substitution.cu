// A triangular solve and an LU-SGS into which one fault at a time can be put. Rows wait for each
// other within one launch.

#include <string>

#include <warpcheck/warpcheck.hpp>

#include "../common/dense_blocks.cuh"
#include "../common/device_array.hpp"
#include "../common/progress.cuh"

namespace corpus {
namespace {

using Arguments = warpcheck::PreconditionerArguments<double, int>;

enum class Fault {
  none,
  waits_for_nearest_row,  ///< Alone.
  inverts_scalar_diagonal,
  takes_last_block,  ///< For the diagonal one, as if nothing were stored above it.
  ignores_unit_diagonal,
  uses_halo,
  stops_long_row,  ///< After 32 blocks.
  omits_middle_factor,
};

struct Sweep {
  bool upwards;
  bool unit_diagonal;
  /// It makes x -= D^-1 U x, which is the second half of LU-SGS.
  bool corrects;
};

// One thread for each block row.
__global__ void substitute(Arguments a, Sweep sweep, Progress progress, Fault fault) {
  const int turn = progress.take();
  if (turn >= a.block_rows) return;
  const int row = sweep.upwards ? a.block_rows - 1 - turn : turn;
  const int n = a.n_var;
  const bool corrects = sweep.corrects && fault != Fault::omits_middle_factor;
  const double* const rhs = sweep.corrects ? a.x : a.rhs;
  double v[largest_block];
  for (int i = 0; i < n; ++i) v[i] = corrects ? 0 : rhs[row * n + i];

  const int diagonal = find_block(a, row, row);
  for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) {
    const int column = a.col_ind[k];
    const bool in_halo = column >= a.block_rows;
    if (sweep.upwards ? column <= row : column >= row) continue;
    if (in_halo && fault != Fault::uses_halo) continue;
    if (fault == Fault::stops_long_row && abs(k - diagonal) > 32) continue;
    if (!in_halo && (fault != Fault::waits_for_nearest_row || abs(k - diagonal) == 1))
      progress.wait_for(column);
    subtract_product(n, 1, a.values + k * n * n, a.x + column * n, v);
  }
  if (!sweep.unit_diagonal || fault == Fault::ignores_unit_diagonal) {
    const int k = fault == Fault::takes_last_block ? a.row_ptr[row + 1] - 1 : diagonal;
    double lu[largest_block * largest_block];
    for (int i = 0; i < n * n; ++i) {
      const bool dropped = fault == Fault::inverts_scalar_diagonal && i % (n + 1) != 0;
      lu[i] = dropped ? 0 : a.values[k * n * n + i];
    }
    factor_block(n, lu);
    solve_block(n, lu, v, 1);
  }
  for (int i = 0; i < n; ++i) a.x[row * n + i] = corrects ? a.x[row * n + i] + v[i] : v[i];
  progress.finish(row);
}

void launch(const Arguments& a, Sweep sweep, Fault fault) {
  const DeviceArray<int> counters(a.block_rows + 1);
  counters.fill_bytes(0);
  substitute<<<blocks_for(a.block_rows, 32), 32>>>(
      a, sweep, Progress{counters.data(), counters.data() + 1}, fault);
}

void put(Fault fault, warpcheck::TriangularSolveDeclaration<double, int> contract) {
  contract.run(
      [=](const auto& a) { launch(a, {a.upper_triangle, a.unit_diagonal, false}, fault); });
}

void put(Fault fault, warpcheck::LuSgsDeclaration<double, int> contract) {
  contract.run([=](const auto& a) {
    launch(a, {false, false, false}, fault);
    launch(a, {true, false, true}, fault);
  });
}

auto triangular(const std::string& name, int largest = 1) {
  return warpcheck::triangular_solve<double>("triangular_" + name).block_sizes(1, largest);
}

auto lu_sgs(const std::string& name, int largest = 1) {
  return warpcheck::lu_sgs<double>("lu_sgs_" + name).block_sizes(1, largest);
}

[[maybe_unused]] const bool declared = [] {
  put(Fault::none, triangular("twin", 3).sizes(1, 300).either_triangle().halo());
  put(Fault::none, triangular("unit_twin", 2).sizes(1, 300).unit_diagonal());
  put(Fault::waits_for_nearest_row, triangular("no_wait"));
  put(Fault::inverts_scalar_diagonal, triangular("scalar_diagonal", 2));
  put(Fault::takes_last_block, triangular("last_block"));
  put(Fault::ignores_unit_diagonal, triangular("stored_diagonal").unit_diagonal());
  put(Fault::uses_halo, triangular("halo").upper().halo());

  put(Fault::none, lu_sgs("twin", 3).sizes(1, 300).halo());
  put(Fault::waits_for_nearest_row, lu_sgs("no_wait"));
  put(Fault::omits_middle_factor, lu_sgs("middle_factor"));
  put(Fault::uses_halo, lu_sgs("halo").halo());
  put(Fault::stops_long_row, lu_sgs("long_row"));
  return true;
}();

}  // namespace
}  // namespace corpus
