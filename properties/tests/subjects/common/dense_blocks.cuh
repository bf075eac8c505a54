// Row-major n x n blocks, each worked on by one thread.
#pragma once

namespace corpus {

constexpr int largest_block = 8;

/// c -= a b, where b and c have `width` columns.
template <class T>
__device__ void subtract_product(int n, int width, const T* a, const T* b, T* c) {
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < width; ++j) {
      T sum = 0;
      for (int k = 0; k < n; ++k) sum += a[i * n + k] * b[k * width + j];
      c[i * width + j] -= sum;
    }
  }
}

/// c = a b, where b and c have `width` columns. c may be a or b.
template <class T>
__device__ void multiply(int n, int width, const T* a, const T* b, T* c) {
  T product[largest_block * largest_block];
  for (int i = 0; i < n * width; ++i) product[i] = 0;
  subtract_product(n, width, a, b, product);
  for (int i = 0; i < n * width; ++i) c[i] = -product[i];
}

/// Gauss-Jordan elimination in place. False if a pivot is not above `least` in size.
template <class T>
__device__ bool invert(int n, T* a, T least = 0) {
  for (int k = 0; k < n; ++k) {
    if (!(fabs(a[k * n + k]) > least)) return false;
    const T scale = 1 / a[k * n + k];
    a[k * n + k] = 1;
    for (int j = 0; j < n; ++j) a[k * n + j] *= scale;
    for (int i = 0; i < n; ++i) {
      if (i == k) continue;
      const T factor = a[i * n + k];
      a[i * n + k] = 0;
      for (int j = 0; j < n; ++j) a[i * n + j] -= factor * a[k * n + j];
    }
  }
  return true;
}

/// LU in place, without pivoting.
template <class T>
__device__ void factor_block(int n, T* a) {
  for (int k = 0; k < n; ++k) {
    for (int i = k + 1; i < n; ++i) {
      a[i * n + k] /= a[k * n + k];
      for (int j = k + 1; j < n; ++j) a[i * n + j] -= a[i * n + k] * a[k * n + j];
    }
  }
}

/// Solves with a factored block, for a vector whose entries are `step` apart.
template <class T>
__device__ void solve_block(int n, const T* lu, T* x, int step) {
  for (int i = 1; i < n; ++i) {
    for (int j = 0; j < i; ++j) x[i * step] -= lu[i * n + j] * x[j * step];
  }
  for (int i = n - 1; i >= 0; --i) {
    for (int j = i + 1; j < n; ++j) x[i * step] -= lu[i * n + j] * x[j * step];
    x[i * step] /= lu[i * n + i];
  }
}

/// The place of a block in a row whose columns ascend, or -1.
template <class Matrix>
__device__ int find_block(const Matrix& a, int row, int column) {
  int first = a.row_ptr[row];
  int last = a.row_ptr[row + 1];
  while (first < last) {
    const int middle = (first + last) / 2;
    const int found = a.col_ind[middle];
    if (found == column) return middle;
    found < column ? first = middle + 1 : last = middle;
  }
  return -1;
}

}  // namespace corpus
