#include "spmv/spmv.cuh"

namespace warpcheck::kernels {

void spmv(double alpha, const BlockMatrixView<double>& a, DeviceSpan<const double> x, double beta,
          DeviceSpan<double> y, cudaStream_t stream) {
  spmv_kernel::run(alpha, a, x, beta, y, stream);
}

}  // namespace warpcheck::kernels
