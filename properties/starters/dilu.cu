// A block DILU preconditioner and its subject. Put your own kernels in their place, and run
// `warpcheck check` on it. One thread block does all of the work here, row after row, which is
// plain and slow.

#include <new>

#include <warpcheck/warpcheck.hpp>

namespace {

constexpr int largest_block = 8;

// Block CSR with row-major blocks of n x n, and room for the inverse of each D(row).
struct Matrix {
  int block_rows;
  int n;
  const int* row_ptr;
  const int* col_ind;
  const double* values;
  double* inverses;

  __device__ const double* block(size_t index) const { return values + index * n * n; }
  __device__ double* inverse(size_t row) const { return inverses + row * n * n; }

  // The block at that place, or null.
  __device__ const double* find(int row, int column) const {
    for (int index = row_ptr[row]; index < row_ptr[row + 1]; ++index) {
      if (col_ind[index] == column) return block(index);
    }
    return nullptr;
  }
};

__device__ double dot(int n, const double* a, const double* b, int b_stride = 1) {
  double sum = 0;
  for (int k = 0; k < n; ++k) sum += a[k] * b[k * b_stride];
  return sum;
}

// D(row) = A(row,row) - sum of A(row,c) D(c)^-1 A(c,row), which Gauss-Jordan elimination then
// inverts in place. Thread (j, i) keeps entry (i, j).
__global__ void factor(Matrix a) {
  __shared__ double left[largest_block * largest_block];
  const int n = a.n;
  const int i = threadIdx.y;
  const int j = threadIdx.x;
  for (int row = 0; row < a.block_rows; ++row) {
    double entry = a.find(row, row)[i * n + j];
    for (int index = a.row_ptr[row]; a.col_ind[index] < row; ++index) {
      const double* mirror = a.find(a.col_ind[index], row);
      if (mirror == nullptr) continue;
      left[i * n + j] = dot(n, a.block(index) + i * n, a.inverse(a.col_ind[index]) + j, n);
      __syncthreads();
      entry -= dot(n, left + i * n, mirror + j, n);
      __syncthreads();
    }
    double* const d = a.inverse(row);
    for (int k = 0; k <= n; ++k) {
      d[i * n + j] = entry;
      __syncthreads();
      if (k == n) break;
      const double scaled = (j == k ? 1 : d[k * n + j]) / d[k * n + k];
      entry = i == k ? scaled : (j == k ? 0 : entry) - d[i * n + k] * scaled;
      __syncthreads();
    }
  }
}

// Forwards, x = (D + L)^-1 rhs; backwards, x = (I + D^-1 U)^-1 x. Thread i keeps value i of each
// block of x.
template <bool Backwards>
__global__ void sweep(Matrix a, const double* rhs, double* x) {
  __shared__ double residual[largest_block];
  const size_t n = a.n;
  const int i = threadIdx.x;
  for (int step = 0; step < a.block_rows; ++step) {
    const int row = Backwards ? a.block_rows - 1 - step : step;
    residual[i] = Backwards ? 0 : rhs[row * n + i];
    for (int index = a.row_ptr[row]; index < a.row_ptr[row + 1]; ++index) {
      const int column = a.col_ind[index];
      if (Backwards ? column > row : column < row)
        residual[i] -= dot(a.n, a.block(index) + i * n, x + column * n);
    }
    __syncthreads();
    x[row * n + i] = (Backwards ? x[row * n + i] : 0) + dot(a.n, a.inverse(row) + i * n, residual);
    __syncthreads();
  }
}

// The harness synchronizes and collects CUDA errors afterwards.
void launch(const warpcheck::DiluArguments<double, int>& a) {
  Matrix matrix{a.block_rows, a.n_var, a.row_ptr, a.col_ind, a.values, nullptr};
  const size_t bytes = sizeof(double) * a.block_rows * a.n_var * a.n_var;
  if (cudaMalloc(&matrix.inverses, bytes) != cudaSuccess) throw std::bad_alloc();
  factor<<<1, dim3(a.n_var, a.n_var), 0, a.stream>>>(matrix);
  sweep<false><<<1, a.n_var, 0, a.stream>>>(matrix, a.rhs, a.x);
  sweep<true><<<1, a.n_var, 0, a.stream>>>(matrix, a.rhs, a.x);
  cudaFree(matrix.inverses);
}

// Calls before .run narrow the contract, as these two do, or widen it, as .relaxation() does.
// <warpcheck/dilu.hpp> and the headers that it includes list them. Take .sizes away once your
// kernels work on many rows at a time.
const auto my_dilu =
    warpcheck::dilu<double, int>("my_dilu").block_sizes(1, largest_block).sizes(1, 300).run(launch);

}  // namespace
