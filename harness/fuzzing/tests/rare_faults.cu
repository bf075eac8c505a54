// Faults behind conditions that the default sweep never meets, and two subjects for other tests.
#include <warpcheck/warpcheck.hpp>

namespace {

enum Fault { row_length, row_count, scalar_rows, halo_width, conjunction, magic_value, two_faults };

using Product = warpcheck::SpmvArguments<double, int>;

/// One thread for each entry of y.
template <Fault fault>
__global__ void multiply(Product a) {
  const int entry = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int row = entry / a.n_var;
  if (row >= a.block_rows) return;
  if (fault == row_count && a.block_rows == 1777 && row == 0) return;
  const int begin = a.row_ptr[row];
  int end = a.row_ptr[row + 1];
  const int length = end - begin;
  if (fault == row_length && length == 173) --end;
  if (fault == conjunction && a.n_var == 5 && a.n_eqn == 3 && length == 41 && a.block_rows == 23) {
    --end;
  }

  double sum = 0;
#pragma unroll 1
  for (int block = begin; block < end; ++block) {
    const int values = (block * a.n_var + entry % a.n_var) * a.n_eqn;
#pragma unroll 1
    for (int j = 0; j < a.n_eqn; ++j) {
      const double x = a.x[a.col_ind[block] * a.n_eqn + j];
      if (fault != magic_value || x != 1234.5) sum += a.values[values + j] * x;
    }
  }
  if (fault == scalar_rows && a.n_var == 7 && a.block_rows * a.n_var == 3003) sum = -sum;
  if (fault == halo_width && a.block_cols - a.block_rows == 911) sum *= 2;
  a.y[entry] = sum;
  if (fault == two_faults && a.block_rows == 777) {
    atomicAdd(&a.y[entry], 1.0);
  }
  if (fault == two_faults && a.block_rows == 888) {
    atomicExch(reinterpret_cast<unsigned long long*>(&a.y[entry]), 1ULL << 62);
  }
}

template <Fault fault>
warpcheck::Subject declare(const char* name) {
  return warpcheck::spmv<double>(name).run(
      [](const Product& a) { multiply<fault><<<(a.block_rows * a.n_var + 63) / 64, 64>>>(a); });
}

/// One thread for each system. One system of one shape skips a step of its back substitution.
__global__ void solve(warpcheck::TridiagonalArguments<double> a, double* ratios) {
  const int system = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (system >= a.batch) return;
  const int first = system * a.n;
  double ratio = 0;
  double x = 0;
#pragma unroll 1
  for (int i = first; i < first + a.n; ++i) {
    const double pivot = a.diag[i] - a.lower[i] * ratio;
    ratios[i] = ratio = a.upper[i] / pivot;
    a.x[i] = x = (a.rhs[i] - a.lower[i] * x) / pivot;
  }
  const int last = a.n == 333 && a.batch == 11 ? first + 1 : first;
#pragma unroll 1
  for (int i = first + a.n - 2; i >= last; --i) a.x[i] -= ratios[i] * a.x[i + 1];
}

/// Right either way, but the two round differently.
__global__ void divide(warpcheck::TridiagonalArguments<double> a, bool by_reciprocal) {
  const unsigned i = threadIdx.x;
  a.x[i] = by_reciprocal ? a.rhs[i] * (1 / a.diag[i]) : a.rhs[i] / a.diag[i];
}

const warpcheck::Subject subjects[] = {
    warpcheck::tridiagonal<double>("erratic_rounding")
        .sizes(1, 1)
        .batches(1, 64)
        .run([](const auto& a) {
          static int calls = 0;
          divide<<<1, a.batch>>>(a, ++calls % 2 == 0);
        }),
    warpcheck::tridiagonal<double>("often_wrong").sizes(1, 1).batches(1, 64).run([](const auto& a) {
      const int threads = a.batch == 19 || a.batch > 40 ? a.batch - 1 : a.batch;
      divide<<<1, threads>>>(a, false);
    }),
    declare<row_length>("rare_row_length"),
    declare<row_count>("rare_row_count"),
    declare<scalar_rows>("rare_scalar_rows"),
    declare<halo_width>("rare_halo_width"),
    declare<conjunction>("rare_conjunction"),
    declare<magic_value>("rare_value"),
    declare<two_faults>("two_faults"),
    warpcheck::tridiagonal<double>("rare_shape").run([](const auto& a) {
      double* ratios = nullptr;
      cudaMalloc(&ratios, sizeof(double) * a.n * a.batch);
      solve<<<(a.batch + 31) / 32, 32>>>(a, ratios);
      cudaFree(ratios);
    }),
};

}  // namespace
