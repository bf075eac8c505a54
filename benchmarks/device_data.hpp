// Making and verifying the benchmark's data on the GPU, with the plainest possible kernels. Errors
// are given as multiples of their tolerance, and NaN counts as infinite.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <warpcheck/kernels/block_matrix.hpp>
#include <warpcheck/kernels/block_tridiagonal.hpp>

namespace warpcheck::bench {

template <class T>
inline constexpr const char* precision_name = std::is_same_v<T, float> ? "f32" : "f64";

/// Uniform in [-1, 1).
template <class T>
kernels::DeviceVector<T> random_vector(std::size_t size, std::uint64_t seed);

template <class T>
void fill_with_nan(kernels::DeviceVector<T>& vector) {
  kernels::check_cuda(cudaMemset(vector.data(), 0xff, vector.size_bytes()), "cudaMemset");
}

/// Of y against A x. Here and below, matrices have zero-based int indices.
template <class T>
double product_error(const kernels::BlockMatrixView<T>& a, const T* x, const T* y);

/// Random square blocks, in which each row is diagonally dominant.
kernels::DeviceVector<double> dominant_values(const kernels::BlockPattern& pattern,
                                              std::uint64_t seed);

kernels::DeviceVector<double> diagonal_blocks(const kernels::BlockMatrixView<double>& a);

/// Of x against `expected`, relative to the largest element of that.
double solution_error(kernels::DeviceSpan<const double> expected, const double* x);

/// Random systems with zero corners, and a solution in [-1, 1).
template <class T>
struct RandomSystems {
  RandomSystems(kernels::TridiagonalShape systems, bool dominant);

  kernels::TridiagonalBatch<T> batch() const { return {shape, lower, diag, upper}; }
  double residual_error(const T* x) const;

  kernels::TridiagonalShape shape;
  kernels::DeviceVector<T> lower;
  kernels::DeviceVector<T> diag;
  kernels::DeviceVector<T> upper;
  kernels::DeviceVector<T> rhs;
};

/// The same matrix with 1x1 blocks, for the routines of cuSPARSE that take no others.
kernels::BlockMatrix<double> scalar_matrix(const kernels::BlockMatrixView<double>& a);

/// The values, with zeros above the diagonal of the scalar matrix.
kernels::DeviceVector<double> lower_values(const kernels::BlockMatrixView<double>& a);

/// The same, with zeros in each block off the diagonal.
kernels::DeviceVector<double> diagonal_values(const kernels::BlockMatrixView<double>& a);

void add_to_diagonals(kernels::DeviceVector<double>& blocks, int n, double amount);
double residual_error(const kernels::BlockTridiagonalBatch<double>& a, const double* rhs,
                      const double* x);

/// Of y against alpha x + beta old_y.
template <class T>
double axpby_error(T alpha, const T* x, T beta, const T* old_y, const kernels::DeviceVector<T>& y);

}  // namespace warpcheck::bench
