// The preconditioner keeps its own copy of the values, and an update factors that copy again. A
// test that updates without changing the matrix gets the same factors either way.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::Ilu0Arguments<double, int>;

__device__ int find(const Arguments& a, int row, int column) {
  for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) {
    if (a.col_ind[k] == column) return k;
  }
  return -1;
}

// Each kernel is one thread, which goes row by row.
__global__ void factor(Arguments a, const double* values, double* lu) {
  for (int k = 0; k < a.blocks; ++k) lu[k] = values[k];
  for (int row = 0; row < a.block_rows; ++row) {
    for (int k = a.row_ptr[row]; a.col_ind[k] < row; ++k) {
      lu[k] /= lu[find(a, a.col_ind[k], a.col_ind[k])];
      for (int j = k + 1; j < a.row_ptr[row + 1]; ++j) {
        if (const int above = find(a, a.col_ind[k], a.col_ind[j]); above >= 0) {
          lu[j] -= lu[k] * lu[above];
        }
      }
    }
  }
}

__global__ void solve(Arguments a, const double* lu) {
  for (int row = 0; row < a.block_rows; ++row) {
    a.x[row] = a.rhs[row];
    for (int k = a.row_ptr[row]; a.col_ind[k] < row; ++k) a.x[row] -= lu[k] * a.x[a.col_ind[k]];
  }
  for (int row = a.block_rows - 1; row >= 0; --row) {
    int k = a.row_ptr[row + 1] - 1;
    for (; a.col_ind[k] > row; --k) a.x[row] -= lu[k] * a.x[a.col_ind[k]];
    a.x[row] /= lu[k];
  }
}

class Preconditioner {
 public:
  explicit Preconditioner(const Arguments& a) {
    cudaMalloc(&values_, a.blocks * sizeof(double));
    cudaMalloc(&lu_, a.blocks * sizeof(double));
    cudaMemcpy(values_, a.values, a.blocks * sizeof(double), cudaMemcpyDeviceToDevice);
    update(a);
  }
  Preconditioner(const Preconditioner&) = delete;
  ~Preconditioner() {
    cudaFree(values_);
    cudaFree(lu_);
  }

  // FAULT: the copy is made once, in the constructor. It belongs here.
  void update(const Arguments& a) { factor<<<1, 1>>>(a, values_, lu_); }

  void apply(const Arguments& a) const { solve<<<1, 1>>>(a, lu_); }

 private:
  double* values_ = nullptr;
  double* lu_ = nullptr;
};

const auto subject = warpcheck::ilu0<double>("kokkos_2568_stale_after_update")
                         .block_sizes(1, 1)
                         .set_up([](const auto& a) { return Preconditioner(a); })
                         .update([](auto& ilu, const auto& a) { ilu.update(a); })
                         .apply([](auto& ilu, const auto& a) { ilu.apply(a); });

}  // namespace
