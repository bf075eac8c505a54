// A user's library: solves systems of one equation.

#if defined(OLD_CARDS_ONLY) && __CUDA_ARCH__ > 750
#error "this card is too new"
#endif

__global__ void divide(int batch, const float* diag, const float* rhs, float* x) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < batch) x[i] = rhs[i] / diag[i];
}

void launch_divide(int batch, const float* diag, const float* rhs, float* x) {
  divide<<<(batch + 63) / 64, 64>>>(batch, diag, rhs, x);
}
