// A constructor that was written for host arrays is given a matrix that is already on the GPU. The
// runtime carries out the mislabelled copies without complaint, so the first symptom is a crash in
// the line that validates the input.
#include <stdexcept>

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::Ilu0Arguments<double, int>;

struct Matrix {
  /// Takes host arrays.
  Matrix(int n, int entries, const int* host_row_ptr, const int* host_col_ind,
         const double* host_values) {
    cudaMalloc(&row_ptr, (n + 1) * sizeof(int));
    cudaMalloc(&col_ind, entries * sizeof(int));
    cudaMalloc(&values, entries * sizeof(double));
    cudaMemcpy(row_ptr, host_row_ptr, (n + 1) * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(col_ind, host_col_ind, entries * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(values, host_values, entries * sizeof(double), cudaMemcpyHostToDevice);
    if (host_row_ptr[n] != entries) throw std::invalid_argument("row_ptr miscounts the entries");
  }
  Matrix(const Matrix&) = delete;
  ~Matrix() {
    cudaFree(row_ptr);
    cudaFree(col_ind);
    cudaFree(values);
  }

  int* row_ptr = nullptr;
  int* col_ind = nullptr;
  double* values = nullptr;
};

__device__ int find(const int* row_ptr, const int* col_ind, int row, int column) {
  for (int k = row_ptr[row]; k < row_ptr[row + 1]; ++k) {
    if (col_ind[k] == column) return k;
  }
  return -1;
}

// One thread factors the matrix in place, row by row, and solves with L as it goes; then with U.
__global__ void factor_and_solve(int n, const int* row_ptr, const int* col_ind, double* lu,
                                 const double* rhs, double* x) {
  for (int row = 0; row < n; ++row) {
    x[row] = rhs[row];
    for (int k = row_ptr[row]; col_ind[k] < row; ++k) {
      lu[k] /= lu[find(row_ptr, col_ind, col_ind[k], col_ind[k])];
      for (int j = k + 1; j < row_ptr[row + 1]; ++j) {
        const int above = find(row_ptr, col_ind, col_ind[k], col_ind[j]);
        if (above >= 0) lu[j] -= lu[k] * lu[above];
      }
      x[row] -= lu[k] * x[col_ind[k]];
    }
  }
  for (int row = n - 1; row >= 0; --row) {
    int k = row_ptr[row + 1] - 1;
    for (; col_ind[k] > row; --k) x[row] -= lu[k] * x[col_ind[k]];
    x[row] /= lu[k];
  }
}

void precondition(const Arguments& a) {
  // FAULT: these three are device pointers.
  const Matrix lu(a.block_rows, a.blocks, a.row_ptr, a.col_ind, a.values);
  factor_and_solve<<<1, 1>>>(a.block_rows, lu.row_ptr, lu.col_ind, lu.values, a.rhs, a.x);
}

const auto subject =
    warpcheck::ilu0<double>("opm_7342_device_pointer_as_host").block_sizes(1, 1).run(precondition);

}  // namespace
