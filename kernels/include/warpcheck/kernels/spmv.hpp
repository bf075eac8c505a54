#pragma once

#include <warpcheck/kernels/block_matrix.hpp>
#include <warpcheck/kernels/span.hpp>

namespace warpcheck::kernels {

/// y = alpha A x + beta y, with x of a.shape().cols() elements and y of a.shape().rows(), not
/// overlapping. With beta = 0 the old y is not read.
///
/// One launch on `stream`, with no workspace, allocation or synchronization. The same arguments
/// give the same bits on every run.
void spmv(float alpha, const BlockMatrixView<float>& a, DeviceSpan<const float> x, float beta,
          DeviceSpan<float> y, cudaStream_t stream = nullptr);
void spmv(double alpha, const BlockMatrixView<double>& a, DeviceSpan<const double> x, double beta,
          DeviceSpan<double> y, cudaStream_t stream = nullptr);

inline constexpr std::int64_t spmv_piece_blocks = 256;

/// In elements, whose contents do not matter.
inline std::size_t spmv_workspace_size(const BlockShape& shape) {
  return shape.blocks / spmv_piece_blocks * shape.n_var;
}

/// The same, for a matrix with a few rows of many thousands of blocks. A first launch spreads those
/// over the card, where otherwise one thread block would take each.
void spmv(float alpha, const BlockMatrixView<float>& a, DeviceSpan<const float> x, float beta,
          DeviceSpan<float> y, DeviceSpan<float> workspace, cudaStream_t stream);
void spmv(double alpha, const BlockMatrixView<double>& a, DeviceSpan<const double> x, double beta,
          DeviceSpan<double> y, DeviceSpan<double> workspace, cudaStream_t stream);

/// Products with the transpose of matrices that have one pattern, of fewer than 2^31 block rows,
/// block columns and blocks. It lists the blocks by column once, so that a product needs no atomics
/// and gives the same bits on every run.
class TransposedSpmv {
 public:
  /// Validates and analyzes the pattern, and keeps no reference to it. Waits for `stream`.
  explicit TransposedSpmv(const BlockPattern& pattern, cudaStream_t stream = nullptr);

  /// y = alpha A^T x + beta y, for the values of A. Otherwise it is as spmv.
  void multiply(float alpha, DeviceSpan<const float> values, DeviceSpan<const float> x, float beta,
                DeviceSpan<float> y, cudaStream_t stream = nullptr) const;
  void multiply(double alpha, DeviceSpan<const double> values, DeviceSpan<const double> x,
                double beta, DeviceSpan<double> y, cudaStream_t stream = nullptr) const;

 private:
  template <class T>
  void run(T alpha, DeviceSpan<const T> values, DeviceSpan<const T> x, T beta, DeviceSpan<T> y,
           cudaStream_t stream) const;

  BlockShape shape_;
  /// The pattern of A^T, and for each of its blocks that of A.
  DeviceVector<unsigned> row_ptr_;
  DeviceVector<unsigned> col_ind_;
  DeviceVector<unsigned> sources_;
};

}  // namespace warpcheck::kernels
