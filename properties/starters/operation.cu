// An operation of your own, a kernel for it, and its subject. Put yours in their place, and run
// `warpcheck check` on it. <warpcheck/operands.hpp> lists what can be said of operands.

#include <warpcheck/warpcheck.hpp>

namespace {

// r = b - A x. These are the fields that the subject gets.
template <class T, class Index>
struct Residual {
  static constexpr const char* name = "residual";
  warpcheck::BlockCsr<T, Index> A;
  const T *x, *b;
  T* r;

  void declare(warpcheck::Operands& operands) {
    operands.size("rows", A.block_rows);
    operands.block_size("n", A.n_var);
    operands.matrix("A", A, "rows", "rows", "n", "n");
    operands.input("x", x, "rows * n");
    operands.input("b", b, "rows * n");
    operands.output("r", r, "rows * n");
  }

  void reference() const {
    for (Index i = 0, n = A.n_var; i < A.block_rows * n; ++i) {
      r[i] = b[i];
      for (Index k = A.row_ptr[i / n] * n; k < A.row_ptr[i / n + 1] * n; ++k)
        r[i] -= A.values[(k / n * n + i % n) * n + k % n] * x[A.col_ind[k / n] * n + k % n];
    }
  }
};

// One thread computes one value of r.
__global__ void residual(Residual<double, int> a) {
  const size_t n = a.A.n_var;
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= a.A.block_rows * n) return;

  double sum = 0;
  for (size_t block = a.A.row_ptr[i / n]; block < a.A.row_ptr[i / n + 1]; ++block) {
    const double* entries = a.A.values + (block * n + i % n) * n;
    for (size_t j = 0; j < n; ++j) sum += entries[j] * a.x[a.A.col_ind[block] * n + j];
  }
  a.r[i] = a.b[i] - sum;
}

const auto my_residual = warpcheck::subject<Residual, double>("my_residual").run([](const auto& a) {
  constexpr int threads = 128;
  residual<<<(a.A.block_rows * a.A.n_var - 1) / threads + 1, threads>>>(a);
});

}  // namespace
