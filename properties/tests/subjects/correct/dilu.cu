// Two correct block DILUs. Both keep only D, and read L and U from the caller's matrix.

#include <string>

#include <warpcheck/warpcheck.hpp>

#include "../common/dense_blocks.cuh"
#include "../common/levels.hpp"
#include "../common/progress.cuh"

namespace corpus {
namespace {

template <class T>
using Arguments = warpcheck::DiluArguments<T, int>;

constexpr int threads = 64;

template <class T>
__device__ T* block(T* blocks, int k, int n) {
  return blocks + std::size_t(k) * n * n;
}

// Here and in the next, one thread for each row of a level. D is kept inverted.
template <class T>
__global__ void invert_level(Arguments<T> a, T* inverses, const int* rows, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const int row = rows[index];
  const int n = a.n_var;
  const int diagonal = find_block(a, row, row);
  T* const d = block(inverses, row, n);
  for (int i = 0; i < n * n; ++i) d[i] = block(a.values, diagonal, n)[i];
  for (int k = a.row_ptr[row]; k < diagonal; ++k) {
    const int mirror = find_block(a, a.col_ind[k], row);
    if (mirror < 0) continue;
    T left[largest_block * largest_block];
    multiply(n, n, block(a.values, k, n), block(inverses, a.col_ind[k], n), left);
    subtract_product(n, n, left, block(a.values, mirror, n), d);
  }
  invert(n, d);
}

template <class T>
__global__ void sweep_level(Arguments<T> a, const T* inverses, const int* rows, int count,
                            bool lower) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const int row = rows[index];
  const int n = a.n_var;
  T sum[largest_block];
  for (int i = 0; i < n; ++i) sum[i] = lower ? a.relaxation * a.rhs[row * n + i] : 0;
  int k = lower ? a.row_ptr[row] : a.row_ptr[row + 1] - 1;
  for (; a.col_ind[k] != row; k += lower ? 1 : -1) {
    subtract_product(n, 1, block(a.values, k, n), a.x + a.col_ind[k] * n, sum);
  }
  multiply(n, 1, block(inverses, row, n), sum, sum);
  for (int i = 0; i < n; ++i) a.x[row * n + i] = lower ? sum[i] : a.x[row * n + i] + sum[i];
}

template <class T>
class ByLevels {
 public:
  explicit ByLevels(const Arguments<T>& a)
      : inverses_(std::size_t(a.block_rows) * a.n_var * a.n_var) {
    const auto row_ptr = to_host(a.row_ptr, a.block_rows + 1);
    const auto col_ind = to_host(a.col_ind, a.blocks);
    lower_ = Levels(level_of_each_row(row_ptr, col_ind, Triangle::lower), nullptr);
    upper_ = Levels(level_of_each_row(row_ptr, col_ind, Triangle::upper), nullptr);
    update(a);
  }

  void update(const Arguments<T>& a) {
    lower_.for_each([&](const int* rows, int count) {
      invert_level<<<blocks_for(count, threads), threads>>>(a, inverses_.data(), rows, count);
    });
  }

  void apply(const Arguments<T>& a) const {
    for (const bool lower : {true, false}) {
      (lower ? lower_ : upper_).for_each([&](const int* rows, int count) {
        sweep_level<<<blocks_for(count, threads), threads>>>(a, inverses_.data(), rows, count,
                                                             lower);
      });
    }
  }

 private:
  DeviceArray<T> inverses_;
  Levels lower_;
  Levels upper_;
};

// Here and in the next, one thread for each block row, which waits for the flags of those that it
// needs. D is kept factored. The way down leaves (D + L)^-1 rhs in x, and D times that in y.
template <class T>
__global__ void factor_and_descend(Arguments<T> a, T* factors, T* y, Progress progress) {
  const int row = progress.take();
  if (row >= a.block_rows) return;
  const int n = a.n_var;
  const int diagonal = find_block(a, row, row);
  T* const d = block(factors, row, n);
  for (int i = 0; i < n * n; ++i) d[i] = block(a.values, diagonal, n)[i];
  for (int k = a.row_ptr[row]; k < diagonal; ++k) {
    const int above = a.col_ind[k];
    progress.wait_for(above);
    subtract_product(n, 1, block(a.values, k, n), a.x + above * n, y + row * n);
    const int mirror = find_block(a, above, row);
    if (mirror < 0) continue;
    T right[largest_block * largest_block];
    for (int i = 0; i < n * n; ++i) right[i] = block(a.values, mirror, n)[i];
    for (int j = 0; j < n; ++j) solve_block(n, block(factors, above, n), right + j, n);
    subtract_product(n, n, block(a.values, k, n), right, d);
  }
  factor_block(n, d);
  for (int i = row * n; i < (row + 1) * n; ++i) a.x[i] = y[i];
  solve_block(n, d, a.x + row * n, 1);
  progress.finish(row);
}

template <class T>
__global__ void ascend(Arguments<T> a, const T* factors, const T* y, Progress progress) {
  const int row = a.block_rows - 1 - progress.take();
  if (row < 0) return;
  const int n = a.n_var;
  for (int i = row * n; i < (row + 1) * n; ++i) a.x[i] = y[i];
  for (int k = a.row_ptr[row + 1] - 1; a.col_ind[k] > row; --k) {
    progress.wait_for(a.col_ind[k]);
    subtract_product(n, 1, block(a.values, k, n), a.x + a.col_ind[k] * n, a.x + row * n);
  }
  solve_block(n, block(factors, row, n), a.x + row * n, 1);
  progress.finish(row);
}

template <class T>
bool declare(const std::string& type) {
  warpcheck::dilu<T>("dilu_levels_" + type)
      .short_sweep()
      .relaxation()
      .in_place_or_not()
      .set_up([](const auto& a) { return ByLevels<T>(a); })
      .update([](auto& dilu, const auto& a) { dilu.update(a); })
      .apply([](auto& dilu, const auto& a) { dilu.apply(a); });

  warpcheck::dilu<T>("dilu_flags_" + type).short_sweep().run([](const auto& a) {
    const DeviceArray<T> factors(std::size_t(a.block_rows) * a.n_var * a.n_var);
    const DeviceArray<T> y(a.rhs, a.block_rows * a.n_var);
    const DeviceArray<int> flags(a.block_rows + 1);
    const Progress progress{flags.data(), flags.data() + 1};
    const unsigned grid = blocks_for(a.block_rows, threads);
    flags.fill_bytes(0);
    factor_and_descend<<<grid, threads>>>(a, factors.data(), y.data(), progress);
    flags.fill_bytes(0);
    ascend<<<grid, threads>>>(a, factors.data(), y.data(), progress);
  });
  return true;
}

[[maybe_unused]] const bool declared = declare<float>("f32") && declare<double>("f64");

}  // namespace
}  // namespace corpus
