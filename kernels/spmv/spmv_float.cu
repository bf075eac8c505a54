#include "spmv/spmv.cuh"

namespace warpcheck::kernels {

void spmv(float alpha, const BlockMatrixView<float>& a, DeviceSpan<const float> x, float beta,
          DeviceSpan<float> y, cudaStream_t stream) {
  spmv_kernel::run<float>(alpha, a, x, beta, y, std::nullopt, stream);
}

void spmv(float alpha, const BlockMatrixView<float>& a, DeviceSpan<const float> x, float beta,
          DeviceSpan<float> y, DeviceSpan<float> workspace, cudaStream_t stream) {
  spmv_kernel::run<float>(alpha, a, x, beta, y, workspace, stream);
}

}  // namespace warpcheck::kernels
