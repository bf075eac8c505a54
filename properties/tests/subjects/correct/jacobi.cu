// Three correct block Jacobis: one inverts the blocks, one factors them, and one gives the
// inverses.

#include <string>

#include <warpcheck/warpcheck.hpp>

#include "../common/dense_blocks.cuh"
#include "../common/device_array.hpp"

namespace corpus {
namespace {

template <class T>
using Arguments = warpcheck::JacobiArguments<T, int>;

constexpr int threads = 64;

template <class T>
__device__ void load_diagonal(const Arguments<T>& a, int row, T* block) {
  const int area = a.n_var * a.n_var;
  const T* const stored = a.values + std::size_t(find_block(a, row, row)) * area;
  for (int i = 0; i < area; ++i) block[i] = stored[i];
}

// One thread for each block row.
template <class T>
__global__ void invert_blocks(Arguments<T> a, T* inverses, unsigned* broken) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.block_rows) return;
  T* const inverse = inverses + std::size_t(row) * a.n_var * a.n_var;
  load_diagonal(a, row, inverse);
  if (!invert(a.n_var, inverse)) atomicMin(broken, row);
}

// One thread for each unknown.
template <class T>
__global__ void multiply_blocks(Arguments<T> a, const T* inverses) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int n = a.n_var;
  if (i >= a.block_rows * n) return;
  T sum = 0;
  for (int j = 0; j < n; ++j) sum += inverses[std::size_t(i) * n + j] * a.rhs[i - i % n + j];
  a.x[i] = a.relaxation * sum;
}

template <class T>
class Inverted {
 public:
  explicit Inverted(const Arguments<T>& a)
      : inverses_(std::size_t(a.block_rows) * a.n_var * a.n_var) {
    update(a);
  }

  void update(const Arguments<T>& a) {
    broken_.fill_bytes(0xff);
    invert_blocks<<<blocks_for(a.block_rows, threads), threads>>>(a, inverses_.data(),
                                                                  broken_.data());
    const unsigned row = to_host(broken_.data(), 1)[0];
    if (row != ~0U) throw std::domain_error("zero pivot in row " + std::to_string(row));
  }

  void apply(const Arguments<T>& a) const {
    multiply_blocks<<<blocks_for(a.block_rows * a.n_var, threads), threads>>>(a, inverses_.data());
  }

 private:
  DeviceArray<T> inverses_;
  DeviceArray<unsigned> broken_{1};
};

// One thread for each block row, which solves by elimination with partial pivoting.
template <class T>
__global__ void solve_blocks(Arguments<T> a) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.block_rows) return;
  const int n = a.n_var;
  T d[largest_block * largest_block];
  load_diagonal(a, row, d);
  T* const x = a.x + row * n;
  const auto exchange = [](T& first, T& second) {
    const T kept = first;
    first = second;
    second = kept;
  };
  for (int k = 0; k < n; ++k) {
    int best = k;
    for (int i = k + 1; i < n; ++i) best = fabs(d[i * n + k]) > fabs(d[best * n + k]) ? i : best;
    for (int j = k; j < n; ++j) exchange(d[k * n + j], d[best * n + j]);
    exchange(x[k], x[best]);
    for (int i = k + 1; i < n; ++i) {
      const T factor = d[i * n + k] / d[k * n + k];
      for (int j = k + 1; j < n; ++j) d[i * n + j] -= factor * d[k * n + j];
      x[i] -= factor * x[k];
    }
  }
  for (int k = n - 1; k >= 0; --k) {
    x[k] /= d[k * n + k];
    for (int i = 0; i < k; ++i) x[i] -= d[i * n + k] * x[k];
  }
}

// One thread for each block row, which solves for each unit vector. The inverse of a transpose is
// the transpose of the inverse, so the order of the entries does not matter.
template <class T>
__global__ void solve_for_inverses(Arguments<T> a) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.block_rows) return;
  const int n = a.n_var;
  T lu[largest_block * largest_block];
  load_diagonal(a, row, lu);
  factor_block(n, lu);
  T* const inverse = a.inverses + std::size_t(row) * n * n;
  for (int i = 0; i < n * n; ++i) inverse[i] = i % (n + 1) == 0 ? 1 : 0;
  for (int j = 0; j < n; ++j) solve_block(n, lu, inverse + j, n);
}

template <class T>
bool declare(const std::string& type) {
  warpcheck::jacobi<T>("jacobi_inverted_" + type)
      .short_sweep()
      .relaxation()
      .refuses_zero_pivot()
      .set_up([](const auto& a) { return Inverted<T>(a); })
      .update([](auto& jacobi, const auto& a) { jacobi.update(a); })
      .apply([](auto& jacobi, const auto& a) { jacobi.apply(a); });

  warpcheck::jacobi<T>("jacobi_pivoting_" + type)
      .short_sweep()
      .pivots_in_blocks()
      .in_place()
      .run([](const auto& a) { solve_blocks<<<blocks_for(a.block_rows, threads), threads>>>(a); });

  warpcheck::jacobi<T>("jacobi_inverses_" + type)
      .short_sweep()
      .writes_inverses()
      .any_block_order()
      .run([](const auto& a) {
        solve_for_inverses<<<blocks_for(a.block_rows, threads), threads>>>(a);
      });
  return true;
}

[[maybe_unused]] const bool declared = declare<float>("f32") && declare<double>("f64");

}  // namespace
}  // namespace corpus
