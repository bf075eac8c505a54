// Other forms of a matrix, and the errors of block tridiagonal solves and of axpby.

#include <vector>

#include "device_data.hpp"
#include "for_each.cuh"

namespace warpcheck::bench {
namespace {

/// Keeps the diagonal blocks, or else the lower triangle.
DeviceVector<double> masked(const kernels::BlockMatrixView<double>& a, bool diagonal) {
  DeviceVector<double> result(a.values());
  double* const values = result.data();
  const auto* row_ptr = static_cast<const int*>(a.pattern().row_ptr());
  const auto* col_ind = static_cast<const int*>(a.pattern().col_ind());
  const int64_t n = a.shape().n_var;
  for_each_index(a.shape().rows(), [=] __device__(int64_t i) {
    for (int64_t k = row_ptr[i / n] * n; k < row_ptr[i / n + 1] * n; ++k) {
      const bool kept = diagonal ? col_ind[k / n] == i / n : col_ind[k / n] * n + k % n <= i;
      if (!kept) values[(k / n * n + i % n) * n + k % n] = 0;
    }
  });
  return result;
}

}  // namespace

DeviceVector<double> lower_values(const kernels::BlockMatrixView<double>& a) {
  return masked(a, false);
}

DeviceVector<double> diagonal_values(const kernels::BlockMatrixView<double>& a) {
  return masked(a, true);
}

kernels::BlockMatrix<double> scalar_matrix(const kernels::BlockMatrixView<double>& a) {
  const kernels::BlockShape& shape = a.shape();
  const auto rows = static_cast<int64_t>(shape.rows());
  DeviceVector<int> offsets(rows + 1);
  DeviceVector<int> columns(shape.values());
  DeviceVector<double> entries(shape.values());
  const auto* row_ptr = static_cast<const int*>(a.pattern().row_ptr());
  const auto* col_ind = static_cast<const int*>(a.pattern().col_ind());
  const double* values = a.values().data();
  const int64_t n = shape.n_var;
  int* const offset = offsets.data();
  int* const column = columns.data();
  double* const entry = entries.data();
  for_each_index(rows, [=] __device__(int64_t i) {
    const int64_t first = row_ptr[i / n] * n;
    const int64_t end = row_ptr[i / n + 1] * n;
    int64_t next = first * n + i % n * (end - first);
    if (i == 0) offset[0] = 0;
    for (int64_t k = first; k < end; ++k, ++next) {
      column[next] = col_ind[k / n] * n + k % n;
      entry[next] = values[(k / n * n + i % n) * n + k % n];
    }
    offset[i + 1] = next;
  });
  return kernels::BlockMatrix<double>::from_device(
      {rows, static_cast<int64_t>(shape.cols()), static_cast<int64_t>(shape.values())}, offset,
      column, entry);
}

void add_to_diagonals(DeviceVector<double>& blocks, int n, double amount) {
  double* const values = blocks.data();
  for_each_index(blocks.size() / n, [=] __device__(int64_t i) { values[i * n + i % n] += amount; });
}

double residual_error(const kernels::BlockTridiagonalBatch<double>& a, const double* rhs,
                      const double* x) {
  const int64_t n = a.shape.n_var;
  const int64_t length = a.shape.systems.n;
  const double* lower = a.lower.data();
  const double* diag = a.diag.data();
  const double* upper = a.upper.data();
  DeviceVector<double> result(std::vector{0.0});
  const Greatest worst{result.data()};
  for_each_index(a.shape.vector_extent(), [=] __device__(int64_t i) {
    double residual = rhs[i];
    for (int64_t row = i / n, c = 0; c < n; ++c) {
      residual -= diag[i * n + c] * x[row * n + c];
      if (row % length > 0) residual -= lower[i * n + c] * x[(row - 1) * n + c];
      if (row % length < length - 1) residual -= upper[i * n + c] * x[(row + 1) * n + c];
    }
    worst.show(residual);
  });
  // LAPACK's test, with ||A|| ||x|| below 3.
  return result.to_host()[0] / (30 * 3 * unit_roundoff<double>);
}

template <class T>
double axpby_error(T alpha, const T* x, T beta, const T* old_y, const DeviceVector<T>& y) {
  DeviceVector<double> result(std::vector{0.0});
  const Greatest worst{result.data()};
  const T* got = y.data();
  for_each_index(y.size(), [=] __device__(int64_t i) {
    worst.show(got[i] - (double{alpha} * x[i] + double{beta} * old_y[i]));
  });
  return result.to_host()[0] / (4 * unit_roundoff<T> * (std::abs(alpha) + std::abs(beta)));
}

template double axpby_error(float, const float*, float, const float*, const DeviceVector<float>&);
template double axpby_error(double, const double*, double, const double*,
                            const DeviceVector<double>&);

}  // namespace warpcheck::bench
