// A transposed SpMV and an SpMM into which one fault at a time can be put.

#include <algorithm>
#include <string>

#include <warpcheck/warpcheck.hpp>

#include "../common/device_array.hpp"

namespace corpus {
namespace {

namespace transposed {

using Arguments = warpcheck::SpmvArguments<double, int>;

enum class Fault {
  none,
  adds_without_atomics,
  leaves_blocks_as_they_are,
  scales_as_many_as_rows,
  scales_y_by_zero_beta,
  ignores_increment_of_x,
};

__global__ void scale(Arguments a, int count, Fault fault) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  double& y = a.y[i * a.incy];
  y = a.beta == 0 && fault != Fault::scales_y_by_zero_beta ? 0 : a.beta * y;
}

// One warp for each block row, and one lane for each entry in turn.
__global__ void scatter(Arguments a, Fault fault) {
  const int area = a.n_var * a.n_eqn;
  const int incx = fault == Fault::ignores_increment_of_x ? 1 : a.incx;
  for (int k = a.row_ptr[blockIdx.x] * area + threadIdx.x; k < a.row_ptr[blockIdx.x + 1] * area;
       k += blockDim.x) {
    const bool mirrored = fault == Fault::leaves_blocks_as_they_are;
    const int i = mirrored ? k % area % a.n_var : k % area / a.n_eqn;
    const int j = mirrored ? k % area / a.n_var : k % area % a.n_eqn;
    const double term = a.alpha * a.values[k] * a.x[(blockIdx.x * a.n_var + i) * incx];
    double& y = a.y[(a.col_ind[k / area] * a.n_eqn + j) * a.incy];
    fault == Fault::adds_without_atomics ? y += term : atomicAdd(&y, term);
  }
}

auto blocks(const std::string& name, int largest = 1) {
  return warpcheck::spmv<double>("transposed_" + name).transposed().block_sizes(1, largest);
}

void put(Fault fault, warpcheck::SpmvDeclaration<double, int> contract) {
  contract.run([=](const Arguments& a) {
    const int count =
        fault == Fault::scales_as_many_as_rows ? a.block_rows * a.n_var : a.block_cols * a.n_eqn;
    scale<<<count / 64 + 1, 64>>>(a, count, fault);
    scatter<<<a.block_rows, 32>>>(a, fault);
  });
}

[[maybe_unused]] const bool declared = [] {
  put(Fault::none, blocks("twin", 3).alpha_beta().any_increments().tall_matrices());
  put(Fault::adds_without_atomics, blocks("no_atomics"));
  put(Fault::leaves_blocks_as_they_are, blocks("plain_blocks", 2));
  put(Fault::scales_as_many_as_rows, blocks("short_clear"));
  put(Fault::scales_y_by_zero_beta, blocks("zero_beta").alpha_beta());
  put(Fault::ignores_increment_of_x, blocks("increment").any_increments());
  return true;
}();

}  // namespace transposed

namespace spmm {

using Arguments = warpcheck::SpmmArguments<double, int>;
constexpr int tile = 8;

enum class Fault {
  none,
  takes_x_for_packed,
  takes_y_for_packed,
  drops_last_tile,  ///< If it is partial, and not the only one.
  reads_whole_tiles,
  caps_tiles,  ///< At 64.
  reuses_block_without_barrier,
};

// One thread block for each block row and tile of columns. It stages one block at a time.
__global__ void multiply(Arguments a, Fault fault) {
  __shared__ double block[64];
  const int column = blockIdx.y * tile + threadIdx.x;
  const int i = threadIdx.y;
  const int ldx = fault == Fault::takes_x_for_packed ? a.block_cols * a.n_eqn : a.ldx;
  const int ldy = fault == Fault::takes_y_for_packed ? a.block_rows * a.n_var : a.ldy;
  const bool reads = column < a.columns || fault == Fault::reads_whole_tiles;
  double sum = 0;
  for (int k = a.row_ptr[blockIdx.x]; k < a.row_ptr[blockIdx.x + 1]; ++k) {
    if (threadIdx.x < a.n_eqn)
      block[i * tile + threadIdx.x] = a.values[(k * a.n_var + i) * a.n_eqn + threadIdx.x];
    __syncthreads();
    for (int j = 0; reads && j < a.n_eqn; ++j)
      sum += block[i * tile + j] * a.x[column * ldx + a.col_ind[k] * a.n_eqn + j];
    if (fault != Fault::reuses_block_without_barrier) __syncthreads();
  }
  if (column < a.columns) a.y[column * ldy + blockIdx.x * a.n_var + i] = sum;
}

void put(Fault fault, const std::string& name, int largest = 1) {
  warpcheck::spmm<double>("spmm_" + name).block_sizes(1, largest).run([=](const Arguments& a) {
    int tiles = (a.columns + tile - 1) / tile;
    if (fault == Fault::drops_last_tile) tiles = std::max(a.columns / tile, 1);
    if (fault == Fault::caps_tiles) tiles = std::min(tiles, 64);
    multiply<<<dim3(a.block_rows, tiles), dim3(tile, a.n_var)>>>(a, fault);
  });
}

[[maybe_unused]] const bool declared = [] {
  put(Fault::none, "twin", 3);
  put(Fault::takes_x_for_packed, "packed_x");
  put(Fault::takes_y_for_packed, "packed_y");
  put(Fault::drops_last_tile, "last_tile");
  put(Fault::reads_whole_tiles, "whole_tiles");
  put(Fault::caps_tiles, "many_tiles");
  put(Fault::reuses_block_without_barrier, "no_barrier");
  return true;
}();

}  // namespace spmm
}  // namespace
}  // namespace corpus
