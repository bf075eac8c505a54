#include "block_matrix.hpp"

#include <stdexcept>

namespace flow {
namespace {

constexpr int threads = 32;

void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class T>
T* allocate(std::size_t count) {
  T* pointer = nullptr;
  require(cudaMalloc(&pointer, count * sizeof(T)));
  return pointer;
}

template <class T>
void upload(T* device, const T* host, std::size_t count) {
  require(cudaMemcpy(device, host, count * sizeof(T), cudaMemcpyHostToDevice));
}

// A thread block takes as many whole points as it has threads for, and a thread one variable.
__global__ void multiply_points(int n_points, int n_var, const int* row_ptr, const int* col_ind,
                                const double* values, const double* x, double* y) {
  const int points = threads / n_var;
  const std::size_t point = std::size_t{blockIdx.x} * points + threadIdx.x / n_var;
  const int variable = threadIdx.x % n_var;
  if (threadIdx.x >= points * n_var || point >= n_points) return;

  double sum = 0;
  for (std::size_t block = row_ptr[point]; block < row_ptr[point + 1]; ++block) {
    const double* entries = values + (block * n_var + variable) * n_var;
    const double* neighbour = x + static_cast<std::size_t>(col_ind[block]) * n_var;
    for (int j = 0; j < n_var; ++j) sum += entries[j] * neighbour[j];
  }
  y[point * n_var + variable] = sum;
}

}  // namespace

void BlockMatrix::Free::operator()(void* pointer) const { cudaFree(pointer); }

BlockMatrix::BlockMatrix(int n_points, int n_var, const int* row_ptr, const int* col_ind)
    : n_points_(n_points),
      n_var_(n_var),
      n_values_(static_cast<std::size_t>(row_ptr[n_points]) * n_var * n_var),
      row_ptr_(allocate<int>(n_points + 1)),
      col_ind_(allocate<int>(row_ptr[n_points])),
      values_(allocate<double>(n_values_)) {
  upload(row_ptr_.get(), row_ptr, n_points + 1);
  upload(col_ind_.get(), col_ind, row_ptr[n_points]);
}

void BlockMatrix::set_values(const double* values) { upload(values_.get(), values, n_values_); }

void BlockMatrix::multiply(const double* x, double* y) const {
  // The next line holds the planted fault that README.md finds and mends.
  const int grid = (n_points_ * n_var_ - 1) / threads + 1;
  multiply_points<<<grid, threads>>>(n_points_, n_var_, row_ptr_.get(), col_ind_.get(),
                                     values_.get(), x, y);
  require(cudaGetLastError());
}

}  // namespace flow
