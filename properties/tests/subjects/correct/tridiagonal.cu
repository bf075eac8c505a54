// Four correct batched tridiagonal solvers, each with rounding errors of its own.

#include <string>

#include <warpcheck/warpcheck.hpp>

#include "../common/device_array.hpp"

namespace corpus {
namespace {

using warpcheck::TridiagonalArguments;

constexpr int threads = 64;

// One thread for each system. `ratios` is interleaved, so that a warp's accesses coalesce.
template <class T>
__global__ void thomas(TridiagonalArguments<T> a, T* ratios) {
  const std::size_t system = blockIdx.x * blockDim.x + threadIdx.x;
  if (system >= a.batch) return;
  const std::size_t first = system * a.stride;
  T ratio = 0;
  T x = 0;
  for (int i = 0; i < a.n; ++i) {
    const T lower = i > 0 ? a.lower[first + i] : 0;
    const T inverse = 1 / (a.diag[first + i] - lower * ratio);
    ratios[system + std::size_t(i) * a.batch] = ratio = a.upper[first + i] * inverse;
    a.x[first + i] = x = (a.rhs[first + i] - lower * x) * inverse;
  }
  for (int i = a.n - 2; i >= 0; --i) {
    a.x[first + i] = x = a.x[first + i] - ratios[system + std::size_t(i) * a.batch] * x;
  }
}

template <class T>
struct Equation {
  T lower, diag, upper, rhs;
};

template <class T>
__device__ Equation<T> load(const TridiagonalArguments<T>& a, std::size_t at) {
  return {a.lower[at], a.diag[at], a.upper[at], a.rhs[at]};
}

/// Equation i, rid of the unknowns `step` before and after it.
template <class T>
__device__ Equation<T> reduce(const Equation<T>* system, int n, int i, int step) {
  const Equation<T> identity{0, 1, 0, 0};
  const Equation<T> own = system[i];
  const Equation<T> before = i >= step ? system[i - step] : identity;
  const Equation<T> after = i + step < n ? system[i + step] : identity;
  const T left = own.lower / before.diag;
  const T right = own.upper / after.diag;
  return {-left * before.lower, own.diag - left * before.upper - right * after.lower,
          -right * after.upper, own.rhs - left * before.rhs - right * after.rhs};
}

// One thread for each equation, with as many whole systems in a thread block as fit.
template <class T>
__global__ void __launch_bounds__(1024) parallel_cyclic_reduction(TridiagonalArguments<T> a) {
  __shared__ Equation<T> equations[1024];
  const int i = threadIdx.x;
  const std::size_t system = blockIdx.x * blockDim.y + threadIdx.y;
  const bool active = system < a.batch;
  Equation<T>* const shared = equations + threadIdx.y * a.n;
  Equation<T> own = active ? load(a, system * a.stride + i) : Equation<T>{0, 1, 0, 0};
  for (int step = 1; step < a.n; step *= 2) {
    shared[i] = own;
    __syncthreads();
    own = reduce(shared, a.n, i, step);
    __syncthreads();
  }
  if (active) a.x[system * a.stride + i] = own.rhs / own.diag;
}

// One warp for each system, which it halves level by level in a global workspace.
template <class T>
__global__ void cyclic_reduction(TridiagonalArguments<T> a, Equation<T>* workspace) {
  const std::size_t first = std::size_t(blockIdx.x) * a.n;
  const int lane = threadIdx.x;
  Equation<T>* const system = workspace + first;
  T* const x = a.x + first;
  for (int i = lane; i < a.n; i += 32) system[i] = load(a, first + i);
  int step = 1;
  for (; 2 * step <= a.n; step *= 2) {
    __syncwarp();
    for (int i = 2 * step * (lane + 1) - 1; i < a.n; i += 64 * step) {
      system[i] = reduce(system, a.n, i, step);
    }
  }
  for (; step > 0; step /= 2) {
    __syncwarp();
    for (int i = step * (2 * lane + 1) - 1; i < a.n; i += 64 * step) {
      const Equation<T> own = system[i];
      const T before = i >= step ? x[i - step] : 0;
      const T after = i + step < a.n ? x[i + step] : 0;
      x[i] = (own.rhs - own.lower * before - own.upper * after) / own.diag;
    }
  }
}

/// A row of U: the pivot, the two entries right of it, and the right-hand side.
template <class T>
struct PivotRow {
  T pivot, first, second, rhs;
};

// One thread for each system: Gaussian elimination with partial pivoting.
template <class T>
__global__ void partial_pivoting(TridiagonalArguments<T> a, PivotRow<T>* workspace, int* singular) {
  const std::size_t system = blockIdx.x * blockDim.x + threadIdx.x;
  if (system >= a.batch) return;
  const std::size_t first = system * a.n;
  PivotRow<T> held{a.diag[first], a.upper[first], 0, a.rhs[first]};
  for (int i = 0; i < a.n; ++i) {
    const Equation<T> below = i + 1 < a.n ? load(a, first + i + 1) : Equation<T>{};
    const PivotRow<T> next{below.lower, below.diag, below.upper, below.rhs};
    const bool exchange = fabs(next.pivot) > fabs(held.pivot);
    const PivotRow<T> top = exchange ? next : held;
    const PivotRow<T> other = exchange ? held : next;
    if (top.pivot == 0) atomicExch(singular, 1);
    workspace[first + i] = top;
    const T factor = other.pivot / top.pivot;
    held = {other.first - factor * top.first, other.second - factor * top.second, 0,
            other.rhs - factor * top.rhs};
  }
  T near = 0;
  T far = 0;
  for (int i = a.n - 1; i >= 0; --i) {
    const PivotRow<T> row = workspace[first + i];
    a.x[first + i] = (row.rhs - row.first * near - row.second * far) / row.pivot;
    far = near;
    near = a.x[first + i];
  }
}

template <class T>
bool declare(const std::string& type) {
  warpcheck::tridiagonal<T>("tridiagonal_thomas_" + type)
      .any_stride()
      .ignores_corners()
      .in_place_or_not()
      .empty_problems()
      .unaligned_pointers()
      .any_stream()
      .run([](const auto& a) {
        if (a.n == 0 || a.batch == 0) return;
        const DeviceArray<T> ratios(std::size_t(a.n) * a.batch);
        thomas<<<blocks_for(a.batch, threads), threads, 0, a.stream>>>(a, ratios.data());
      });

  warpcheck::tridiagonal<T>("tridiagonal_pcr_" + type)
      .short_sweep()
      .sizes(1, 1024)
      .run([](const auto& a) {
        const dim3 block(a.n, blocks_for(threads, a.n));
        parallel_cyclic_reduction<<<blocks_for(a.batch, block.y), block>>>(a);
      });

  warpcheck::tridiagonal<T>("tridiagonal_cr_" + type)
      .short_sweep()
      .in_place()
      .run([](const auto& a) {
        const DeviceArray<Equation<T>> workspace(std::size_t(a.n) * a.batch);
        cyclic_reduction<<<a.batch, 32>>>(a, workspace.data());
      });

  warpcheck::tridiagonal<T>("tridiagonal_pivoting_" + type)
      .short_sweep()
      .pivoting()
      .refuses_singular()
      .run([](const auto& a) {
        const DeviceArray<PivotRow<T>> workspace(std::size_t(a.n) * a.batch);
        const DeviceArray<int> singular(1);
        singular.fill_bytes(0);
        partial_pivoting<<<blocks_for(a.batch, threads), threads>>>(a, workspace.data(),
                                                                    singular.data());
        if (to_host(singular.data(), 1)[0] != 0) throw std::domain_error("a system is singular");
      });
  return true;
}

[[maybe_unused]] const bool declared = declare<float>("f32") && declare<double>("f64");

}  // namespace
}  // namespace corpus
