#include "spmv/spmv.cuh"

namespace warpcheck::kernels {

void spmv(double alpha, const BlockMatrixView<double>& a, DeviceSpan<const double> x, double beta,
          DeviceSpan<double> y, cudaStream_t stream) {
  spmv_kernel::run<double>(alpha, a, x, beta, y, std::nullopt, stream);
}

void spmv(double alpha, const BlockMatrixView<double>& a, DeviceSpan<const double> x, double beta,
          DeviceSpan<double> y, DeviceSpan<double> workspace, cudaStream_t stream) {
  spmv_kernel::run<double>(alpha, a, x, beta, y, workspace, stream);
}

}  // namespace warpcheck::kernels
