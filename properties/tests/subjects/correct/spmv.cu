// Three correct block SpMVs, which add the terms of a row in three different orders.

#include <string>

#include <warpcheck/warpcheck.hpp>

#include "../common/device_array.hpp"

namespace corpus {
namespace {

using warpcheck::SpmvArguments;

constexpr int threads = 128;

// One thread for each entry of y.
template <class T>
__global__ void thread_per_output(SpmvArguments<T, int> a) {
  const int output = blockIdx.x * blockDim.x + threadIdx.x;
  if (output >= a.block_rows * a.n_var) return;
  const int row = output / a.n_var;
  const int first = output % a.n_var * (a.column_major ? 1 : a.n_eqn);
  const int step = a.column_major ? a.n_var : 1;
  T sum = 0;
  for (int k = a.row_ptr[row] - a.index_base; k < a.row_ptr[row + 1] - a.index_base; ++k) {
    const T* values = a.values + std::size_t(k) * a.n_var * a.n_eqn + first;
    const T* x = a.x + std::size_t(a.col_ind[k] - a.index_base) * a.n_eqn;
    for (int j = 0; j < a.n_eqn; ++j) sum += values[j * step] * x[j];
  }
  a.y[output] = a.beta == 0 ? a.alpha * sum : a.alpha * sum + a.beta * a.y[output];
}

// One warp for each block row. A lane takes every 32nd block, and shuffles add the lanes up.
template <class T, int N>
__global__ void warp_per_row(SpmvArguments<T, unsigned long> a) {
  const unsigned long row = (blockIdx.x * 1UL * blockDim.x + threadIdx.x) / 32;
  const unsigned lane = threadIdx.x % 32;
  if (row >= a.block_rows) return;
  T sums[N] = {};
  for (unsigned long k = a.row_ptr[row] + lane; k < a.row_ptr[row + 1]; k += 32) {
    const T* x = a.x + a.col_ind[k] * N;
    for (int i = 0; i < N * N; ++i) sums[i / N] += __ldg(a.values + k * N * N + i) * x[i % N];
  }
  for (int i = 0; i < N; ++i) {
    for (int step = 16; step > 0; step /= 2) sums[i] += __shfl_down_sync(~0U, sums[i], step);
    if (lane == 0) a.y[row * N + i] = sums[i];
  }
}

constexpr int tile_rows = 64;

// One thread block for each tile of block rows. Its threads stream through the tile's values,
// whatever row they are in, and add their products atomically in shared memory.
template <class T>
__global__ void shared_atomics(SpmvArguments<T, int> a) {
  __shared__ int offsets[tile_rows + 1];
  __shared__ T sums[tile_rows * 8];
  const int first_row = blockIdx.x * tile_rows;
  const int rows = min(tile_rows, a.block_rows - first_row);
  const int thread = threadIdx.x;
  if (thread <= rows) offsets[thread] = a.row_ptr[first_row + thread];
  for (int i = thread; i < rows * a.n_var; i += threads) sums[i] = 0;
  __syncthreads();

  const long area = a.n_var * a.n_eqn;
  int row = 0;
  for (long i = offsets[0] * area + thread; i < offsets[rows] * area; i += threads) {
    const int block = i / area;
    const int within = i - block * area;
    while (offsets[row + 1] <= block) ++row;
    atomicAdd(&sums[row * a.n_var + within / a.n_eqn],
              a.values[i] * a.x[a.col_ind[block] * a.n_eqn + within % a.n_eqn]);
  }
  __syncthreads();
  for (int i = thread; i < rows * a.n_var; i += threads) a.y[first_row * a.n_var + i] += sums[i];
}

template <class T>
bool declare(const std::string& type) {
  warpcheck::spmv<T, int>("spmv_thread_per_output_" + type)
      .alpha_beta()
      .any_block_order()
      .any_index_base()
      .unsorted_columns()
      .tall_matrices()
      .empty_problems()
      .unaligned_pointers()
      .any_stream()
      .accepts(warpcheck::kernel_memory)
      .run([](const auto& a) {
        if (a.block_rows == 0) return;
        thread_per_output<<<blocks_for(a.block_rows * a.n_var, threads), threads, 0, a.stream>>>(a);
      });

  warpcheck::spmv<T, unsigned long>("spmv_warp_per_row_" + type)
      .short_sweep()
      .square_blocks()
      .run([](const auto& a) {
        const auto kernels = {warp_per_row<T, 1>, warp_per_row<T, 2>, warp_per_row<T, 3>,
                              warp_per_row<T, 4>, warp_per_row<T, 5>, warp_per_row<T, 6>,
                              warp_per_row<T, 7>, warp_per_row<T, 8>};
        const auto kernel = kernels.begin()[a.n_var - 1];
        kernel<<<blocks_for(a.block_rows, threads / 32), threads>>>(a);
      });

  warpcheck::spmv<T, int>("spmv_shared_atomics_" + type)
      .short_sweep()
      .accumulates()
      .run([](const auto& a) {
        shared_atomics<<<blocks_for(a.block_rows, tile_rows), threads>>>(a);
      });
  return true;
}

[[maybe_unused]] const bool declared = declare<float>("f32") && declare<double>("f64");

}  // namespace
}  // namespace corpus
