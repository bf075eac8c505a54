// A built-in operation with mathematics of its own: a product that leaves out the diagonal.

#include <warpcheck/spmv.hpp>

namespace {

template <class T>
void off_diagonal_product(const warpcheck::SpmvArguments<T, int>& a) {
  for (int i = 0, n = a.n_var; i < a.block_rows * n; ++i) {
    a.y[i] = 0;
    for (int k = a.row_ptr[i / n] * n; k < a.row_ptr[i / n + 1] * n; ++k) {
      if (a.col_ind[k / n] != i / n)
        a.y[i] += a.values[(k / n * n + i % n) * n + k % n] * a.x[a.col_ind[k / n] * n + k % n];
    }
  }
}

// It sums backwards, in the type Sum.
template <class Sum, class T>
__global__ void multiply(warpcheck::SpmvArguments<T, int> a) {
  const int n = a.n_var;
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= a.block_rows * n) return;
  Sum sum = 0;
  for (int k = a.row_ptr[i / n + 1] * n - 1; k >= a.row_ptr[i / n] * n; --k) {
    if (a.col_ind[k / n] != i / n)
      sum += a.values[(k / n * n + i % n) * n + k % n] * a.x[a.col_ind[k / n] * n + k % n];
  }
  a.y[i] = sum;
}

template <class T, class Sum>
warpcheck::Subject declare(const char* name) {
  return warpcheck::spmv<T, int>(name)
      .square_blocks()
      .block_sizes(1, 3)
      .short_sweep()
      .reference(off_diagonal_product<T>)
      .run([](const auto& a) { multiply<Sum><<<(a.block_rows * a.n_var + 127) / 128, 128>>>(a); });
}

const warpcheck::Subject subjects[] = {declare<double, double>("variant"),
                                       declare<float, float>("variant_f32"),
                                       declare<double, float>("variant_faulty")};

}  // namespace
