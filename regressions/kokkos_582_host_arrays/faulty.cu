// Before CUDA 11, cudaPointerGetAttributes failed for memory from malloc, and that served as a
// check. It now succeeds, with the type cudaMemoryTypeUnregistered, and the pointer reaches a
// kernel.
#include <stdexcept>

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::Ilu0Arguments<double, int>;

__device__ int find(const Arguments& a, int row, int column) {
  for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) {
    if (a.col_ind[k] == column) return k;
  }
  return -1;
}

// One thread factors the matrix into `lu`, row by row, and solves with L as it goes; then with U.
__global__ void factor_and_solve(Arguments a, double* lu) {
  for (int k = 0; k < a.blocks; ++k) lu[k] = a.values[k];
  for (int row = 0; row < a.block_rows; ++row) {
    a.x[row] = a.rhs[row];
    for (int k = a.row_ptr[row]; a.col_ind[k] < row; ++k) {
      lu[k] /= lu[find(a, a.col_ind[k], a.col_ind[k])];
      for (int j = k + 1; j < a.row_ptr[row + 1]; ++j) {
        if (const int above = find(a, a.col_ind[k], a.col_ind[j]); above >= 0) {
          lu[j] -= lu[k] * lu[above];
        }
      }
      a.x[row] -= lu[k] * a.x[a.col_ind[k]];
    }
  }
  for (int row = a.block_rows - 1; row >= 0; --row) {
    int k = a.row_ptr[row + 1] - 1;
    for (; a.col_ind[k] > row; --k) a.x[row] -= lu[k] * a.x[a.col_ind[k]];
    a.x[row] /= lu[k];
  }
}

void require_kernel_memory(const void* array) {
  cudaPointerAttributes attributes{};
  // FAULT: attributes.type is never looked at.
  if (cudaPointerGetAttributes(&attributes, array) != cudaSuccess) {
    throw std::invalid_argument("an array is pageable host memory; copy it to the device");
  }
}

void launch(const Arguments& a) {
  const void* const arrays[] = {a.row_ptr, a.col_ind, a.values, a.rhs, a.x};
  for (const void* array : arrays) require_kernel_memory(array);
  double* lu = nullptr;
  cudaMalloc(&lu, a.blocks * sizeof(double));
  factor_and_solve<<<1, 1>>>(a, lu);
  cudaFree(lu);
}

const auto subject = warpcheck::ilu0<double>("kokkos_582_host_arrays")
                         .block_sizes(1, 1)
                         .accepts(warpcheck::kernel_memory)
                         .refuses_other_memory()
                         .run(launch);

}  // namespace
