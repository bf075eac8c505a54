// Two correct block ILU0s that need no analysis of the pattern. Neither inverts a block.

#include <string>

#include <warpcheck/warpcheck.hpp>

#include "../common/dense_blocks.cuh"
#include "../common/device_array.hpp"
#include "../common/progress.cuh"

namespace corpus {
namespace {

template <class T>
using Arguments = warpcheck::Ilu0Arguments<T, int>;

// One warp takes the scalar rows in order, and eliminates each from all later rows: its lanes share
// out the block rows below. The right-hand side is eliminated along with the matrix.
template <class T>
__global__ void right_looking(Arguments<T> a, T* lu) {
  const int n = a.n_var;
  const auto entry = [&](int block, int i, int j) -> T& { return lu[(block * n + i) * n + j]; };
  for (int top = 0; top < a.block_rows; ++top) {
    const int pivot = find_block(a, top, top);
    // The pattern is symmetric, so the rows to eliminate from are the columns of this one.
    for (int p = 0; p < n; ++p) {
      for (int task = threadIdx.x; task < (a.row_ptr[top + 1] - pivot) * n; task += 32) {
        const int row = a.col_ind[pivot + task / n];
        const int i = task % n;
        if (row == top && i <= p) continue;
        const T factor = entry(find_block(a, row, top), i, p) / entry(pivot, p, p);
        for (int u = pivot; u < a.row_ptr[top + 1]; ++u) {
          const int target = find_block(a, row, a.col_ind[u]);
          for (int j = u == pivot ? p + 1 : 0; j < n && target >= 0; ++j) {
            entry(target, i, j) -= factor * entry(u, p, j);
          }
        }
        a.x[row * n + i] -= factor * a.x[top * n + p];
      }
      __syncwarp();
    }
  }
  for (int output = a.block_rows * n - 1; output >= 0; --output) {
    const int row = output / n;
    const int i = output % n;
    const int pivot = find_block(a, row, row);
    T sum = 0;
    for (int k = pivot * n + i + 1 + threadIdx.x; k < a.row_ptr[row + 1] * n; k += 32) {
      sum += entry(k / n, i, k % n) * a.x[a.col_ind[k / n] * n + k % n];
    }
    for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
    if (threadIdx.x == 0) a.x[output] = (a.x[output] - sum) / entry(pivot, i, i);
    __syncwarp();
  }
}

// One thread for each block row, which waits for the flags of the rows above it. This is Crout's
// form: L keeps the diagonal blocks, factored, and U has identities there.
template <class T>
__global__ void factor_and_descend(Arguments<T> a, T* lu, Progress progress) {
  const int row = progress.take();
  if (row >= a.block_rows) return;
  const int n = a.n_var;
  const auto block = [&](int k) { return lu + std::size_t(k) * n * n; };
  T* const x = a.x + row * n;
  int k = a.row_ptr[row];
  for (; a.col_ind[k] < row; ++k) {
    const int above = a.col_ind[k];
    progress.wait_for(above);
    for (int u = a.row_ptr[above + 1] - 1; a.col_ind[u] > above; --u) {
      const int target = find_block(a, row, a.col_ind[u]);
      if (target >= 0) subtract_product(n, n, block(k), block(u), block(target));
    }
    subtract_product(n, 1, block(k), a.x + above * n, x);
  }
  factor_block(n, block(k));
  solve_block(n, block(k), x, 1);
  for (int u = k + 1; u < a.row_ptr[row + 1]; ++u) {
    for (int j = 0; j < n; ++j) solve_block(n, block(k), block(u) + j, n);
  }
  progress.finish(row);
}

template <class T>
__global__ void ascend(Arguments<T> a, const T* lu, Progress progress) {
  const int row = a.block_rows - 1 - progress.take();
  if (row < 0) return;
  const int n = a.n_var;
  for (int k = a.row_ptr[row + 1] - 1; a.col_ind[k] > row; --k) {
    progress.wait_for(a.col_ind[k]);
    subtract_product(n, 1, lu + std::size_t(k) * n * n, a.x + a.col_ind[k] * n, a.x + row * n);
  }
  progress.finish(row);
}

template <class T>
bool declare(const std::string& type) {
  warpcheck::ilu0<T, int>("ilu0_right_looking_" + type)
      .short_sweep()
      .sizes(1, 400)
      .symmetric_pattern()
      .in_place()
      .run([](const auto& a) {
        const DeviceArray<T> lu(a.values, a.blocks * a.n_var * a.n_var);
        right_looking<<<1, 32>>>(a, lu.data());
      });

  warpcheck::ilu0<T, int>("ilu0_flags_" + type).short_sweep().run([](const auto& a) {
    const DeviceArray<T> lu(a.values, std::size_t(a.blocks) * a.n_var * a.n_var);
    const DeviceArray<int> flags(a.block_rows + 1);
    const Progress progress{flags.data(), flags.data() + 1};
    copy(a.x, a.rhs, a.block_rows * a.n_var);
    flags.fill_bytes(0);
    factor_and_descend<<<blocks_for(a.block_rows, 64), 64>>>(a, lu.data(), progress);
    flags.fill_bytes(0);
    ascend<<<blocks_for(a.block_rows, 64), 64>>>(a, lu.data(), progress);
  });
  return true;
}

[[maybe_unused]] const bool declared = declare<float>("f32") && declare<double>("f64");

}  // namespace
}  // namespace corpus
