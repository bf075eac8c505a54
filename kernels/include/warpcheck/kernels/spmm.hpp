#pragma once

#include <cstdint>

#include <warpcheck/kernels/block_matrix.hpp>
#include <warpcheck/kernels/span.hpp>

namespace warpcheck::kernels {

/// A dense matrix, whose column j begins at element j * leading_dimension. What lies between the
/// columns is neither read nor written.
template <class T>
struct Columns {
  DeviceSpan<T> elements;
  std::int64_t count;
  std::int64_t leading_dimension;
};

/// Y = alpha A X + beta Y. In all else it is as spmv.
void spmm(float alpha, const BlockMatrixView<float>& a, const Columns<const float>& x, float beta,
          const Columns<float>& y, cudaStream_t stream = nullptr);
void spmm(double alpha, const BlockMatrixView<double>& a, const Columns<const double>& x,
          double beta, const Columns<double>& y, cudaStream_t stream = nullptr);

}  // namespace warpcheck::kernels
