#pragma once

#include <cstddef>
#include <cstdint>

#include <warpcheck/kernels/block_matrix.hpp>
#include <warpcheck/kernels/tridiagonal.hpp>

namespace warpcheck::kernels {

/// `systems` counts in blocks of n_var x n_var, and in parts of n_var of the vectors.
struct BlockTridiagonalShape {
  TridiagonalShape systems;
  std::int64_t n_var = 1;
  BlockLayout layout = BlockLayout::row_major;

  /// The elements that a vector needs, and each diagonal. They throw InvalidArgument for an
  /// impossible shape.
  std::size_t vector_extent() const;
  std::size_t matrix_extent() const { return vector_extent() * n_var; }
  /// The elements of the workspace: a block for each equation.
  std::size_t workspace_size() const {
    return matrix_extent() == 0 ? 0 : systems.n * systems.batch * n_var * n_var;
  }
};

/// Each system's lower[0] and upper[n - 1] lie outside its matrix, and may hold anything.
template <class T>
struct BlockTridiagonalBatch {
  BlockTridiagonalShape shape;
  DeviceSpan<const T> lower;
  DeviceSpan<const T> diag;
  DeviceSpan<const T> upper;
};

/// x = A^-1 rhs for each system, without pivoting. x may be rhs itself. A system that meets a zero
/// pivot gets infinities or NaN, and leaves the others unharmed.
///
/// One launch on `stream`, with no allocation or synchronization. The equations of a system follow
/// one another, so it takes thousands of systems to fill a card.
void solve_block_tridiagonal(const BlockTridiagonalBatch<float>& a, DeviceSpan<const float> rhs,
                             DeviceSpan<float> x, DeviceSpan<float> workspace,
                             cudaStream_t stream = nullptr);
void solve_block_tridiagonal(const BlockTridiagonalBatch<double>& a, DeviceSpan<const double> rhs,
                             DeviceSpan<double> x, DeviceSpan<double> workspace,
                             cudaStream_t stream = nullptr);

}  // namespace warpcheck::kernels
