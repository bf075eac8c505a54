#include "spmv/spmv.cuh"

namespace warpcheck::kernels {

void spmv(float alpha, const BlockMatrixView<float>& a, DeviceSpan<const float> x, float beta,
          DeviceSpan<float> y, cudaStream_t stream) {
  spmv_kernel::run(alpha, a, x, beta, y, stream);
}

}  // namespace warpcheck::kernels
