// Small subjects whose coverage and mutants are known. Tests find lines by the words in brackets.
#include <warpcheck/warpcheck.hpp>

#ifdef MOVED
#line 500
#endif

namespace {

using Product = warpcheck::SpmvArguments<double, int>;
using Systems = warpcheck::TridiagonalArguments<double>;

#ifdef MOVED
/// Comes first in the PTX too, and so renumbers the labels of the kernels.
__device__ __noinline__ __attribute__((used)) int halve(int n) { return n > 9 ? halve(n / 2) : n; }
#endif

/// A block of two warps for each row, with a copy of the kernel that is never launched.
template <int copy>
__global__ void multiply(Product a) {
  __shared__ double total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();  // [needed barrier]
  double sum = 0;
  const int end = a.row_ptr[blockIdx.x + 1];
#pragma unroll 1
  for (int k = a.row_ptr[blockIdx.x] + static_cast<int>(threadIdx.x); k < end; k += 64) {
    sum += a.values[k] * a.x[a.col_ind[k]];
  }
#pragma unroll 1
  for (int distance = 16; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(~0U, sum, distance);  // [shuffle]
  }
  if (threadIdx.x % 32 == 0) atomicAdd(&total, sum);  // [atomic]
  __syncthreads();
  if (threadIdx.x == 0) a.y[blockIdx.x] = total;  // [store]
  __threadfence();                                // [needless fence]
  if (a.block_rows < 0) {
    a.y[0] = 1;  // [dead]
  }
}

/// One thread for each system of one equation.
__global__ void divide(Systems a) {
  const int system = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (system >= a.batch) return;                 // [guard]
  a.x[system] = a.rhs[system] / a.diag[system];  // [divide]
#ifdef EDITED
  if (a.n > 1) {
    a.x[system + 1] = 0;  // [new and dead]
  }
#endif
}

void launch_divide(const Systems& a) { divide<<<(a.batch + 31) / 32, 32>>>(a); }

auto scalar_systems(const char* name) {
  auto declaration = warpcheck::tridiagonal<double>(name);
  return declaration.sizes(1, 1).batches(1, 100);
}

const warpcheck::Subject subjects[] = {
    warpcheck::spmv<double>("multiply")
        .block_sizes(1, 1)
        .sizes(1, 3)
        .row_lengths(0, 130)
        .run([](const Product& a) {
          (a.block_rows > 0 ? multiply<0> : multiply<1>)<<<a.block_rows, 64>>>(a);
        }),
    scalar_systems("divide").run(launch_divide),
};

}  // namespace
