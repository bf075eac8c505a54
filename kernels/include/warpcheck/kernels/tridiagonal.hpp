#pragma once

#include <cstddef>
#include <cstdint>

#include <warpcheck/kernels/span.hpp>

namespace warpcheck::kernels {

/// `batch` systems of n equations. Equation i of system s is element s * stride + i of every array.
/// n and batch may be 0.
struct TridiagonalShape {
  std::int64_t n = 0;
  std::int64_t batch = 1;
  /// At least n. What lies between systems is neither read nor written.
  std::int64_t stride = n;

  /// The elements that each array needs. Throws InvalidArgument for an impossible shape.
  std::size_t extent() const;
};

/// Each system's lower[0] and upper[n - 1] lie outside its matrix, and may hold anything.
template <class T>
struct TridiagonalBatch {
  TridiagonalShape shape;
  DeviceSpan<const T> lower;
  DeviceSpan<const T> diag;
  DeviceSpan<const T> upper;
};

enum class Pivoting {
  /// For diagonally dominant and positive definite matrices, and M-matrices.
  none,
  /// For any nonsingular matrix.
  partial
};

/// The workspace that solve_tridiagonal needs, for T float or double: none for short systems, and
/// always less than a byte an equation.
template <class T>
std::size_t tridiagonal_workspace_bytes(const TridiagonalShape& shape, Pivoting pivoting);

/// x = A^-1 rhs for each system. x may be rhs itself, and overlaps no input otherwise. A system
/// that meets a zero pivot gets infinities or NaN, and leaves the others unharmed.
///
/// At most three launches on `stream`, with no allocation or synchronization. The workspace is
/// aligned like T, and its contents do not matter.
void solve_tridiagonal(const TridiagonalBatch<float>& a, DeviceSpan<const float> rhs,
                       DeviceSpan<float> x, Pivoting pivoting, DeviceSpan<std::byte> workspace,
                       cudaStream_t stream = nullptr);
void solve_tridiagonal(const TridiagonalBatch<double>& a, DeviceSpan<const double> rhs,
                       DeviceSpan<double> x, Pivoting pivoting, DeviceSpan<std::byte> workspace,
                       cudaStream_t stream = nullptr);

}  // namespace warpcheck::kernels
