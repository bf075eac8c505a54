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

}  // namespace warpcheck::kernels
