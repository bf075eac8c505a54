// A block ILU0 and its subject. Put your own kernels in their place, and run `warpcheck check` on
// it. One warp does all of the work here, row after row, which is plain and slow.

#include <new>

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::Ilu0Arguments<double, int>;

// Block CSR with row-major blocks of n x n.
struct Matrix {
  int block_rows;
  int n;
  const int* row_ptr;
  const int* col_ind;
  double* values;

  __device__ double* entries(int block, int i) const {
    return values + (static_cast<size_t>(block) * n + i) * n;
  }

  // The block at that place, or -1.
  __device__ int find(int row, int column) const {
    int lo = row_ptr[row];
    for (int hi = row_ptr[row + 1]; lo < hi;) {
      const int middle = lo + (hi - lo) / 2;
      if (col_ind[middle] == column) return middle;
      if (col_ind[middle] < column) {
        lo = middle + 1;
      } else {
        hi = middle;
      }
    }
    return -1;
  }
};

// Gaussian elimination that drops what falls outside the stored blocks. Lane i keeps line i of each
// block, and there are n lanes. L, whose diagonal is 1, and U take the place of A.
__global__ void factor(Matrix a) {
  const int i = threadIdx.x;
  for (int row = 0; row < a.block_rows; ++row) {
    const int end = a.row_ptr[row + 1];
    for (int block = a.row_ptr[row]; block < end && a.col_ind[block] <= row; ++block) {
      const int pivot_row = a.col_ind[block];
      const int diagonal = a.find(pivot_row, pivot_row);
      for (int k = 0; k < a.n; ++k) {
        __syncthreads();
        if (pivot_row == row && i <= k) continue;
        const double multiple = a.entries(block, i)[k] /= a.entries(diagonal, k)[k];
        for (int target = block; target < end; ++target) {
          const int source = a.find(pivot_row, a.col_ind[target]);
          if (source < 0) continue;
          for (int j = target == block ? k + 1 : 0; j < a.n; ++j)
            a.entries(target, i)[j] -= multiple * a.entries(source, k)[j];
        }
      }
    }
  }
}

// One triangular solve, in place. Lane i keeps value i of each block of x.
template <bool Upper>
__global__ void substitute(Matrix lu, double* x) {
  const int i = threadIdx.x;
  const auto at = [&](int row) { return x + static_cast<size_t>(row) * lu.n; };
  for (int step = 0; step < lu.block_rows; ++step) {
    const int row = Upper ? lu.block_rows - 1 - step : step;
    const int diagonal = lu.find(row, row);
    const int end = Upper ? lu.row_ptr[row + 1] : diagonal;
    double sum = at(row)[i];
    for (int block = Upper ? diagonal + 1 : lu.row_ptr[row]; block < end; ++block) {
      for (int j = 0; j < lu.n; ++j) sum -= lu.entries(block, i)[j] * at(lu.col_ind[block])[j];
    }
    for (int turn = 0; turn < lu.n; ++turn) {
      const int k = Upper ? lu.n - 1 - turn : turn;
      if (i == k) at(row)[k] = Upper ? sum / lu.entries(diagonal, k)[k] : sum;
      __syncthreads();
      if (Upper ? i < k : i > k) sum -= lu.entries(diagonal, i)[k] * at(row)[k];
    }
  }
}

// The harness synchronizes and collects CUDA errors afterwards.
void launch(const Arguments& a) {
  const size_t block_vector = sizeof(double) * a.n_var;
  const size_t bytes = block_vector * a.n_var * a.blocks;
  Matrix lu{a.block_rows, a.n_var, a.row_ptr, a.col_ind, nullptr};
  if (cudaMalloc(&lu.values, bytes) != cudaSuccess) throw std::bad_alloc();
  cudaMemcpyAsync(lu.values, a.values, bytes, cudaMemcpyDeviceToDevice, a.stream);
  cudaMemcpyAsync(a.x, a.rhs, block_vector * a.block_rows, cudaMemcpyDeviceToDevice, a.stream);
  factor<<<1, a.n_var, 0, a.stream>>>(lu);
  substitute<false><<<1, a.n_var, 0, a.stream>>>(lu, a.x);
  substitute<true><<<1, a.n_var, 0, a.stream>>>(lu, a.x);
  cudaFree(lu.values);
}

// Calls before .run narrow the contract, as .sizes and .symmetric_pattern() do, or widen it, as
// .relaxation() does. <warpcheck/ilu0.hpp> and the headers that it includes list them. Take .sizes
// away once your kernels work on many rows at a time.
const auto my_ilu0 = warpcheck::ilu0<double, int>("my_ilu0").sizes(1, 300).run(launch);

}  // namespace
