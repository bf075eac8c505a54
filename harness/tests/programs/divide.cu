// A user's library: solves systems of one equation.

__global__ void divide(int batch, const float* diag, const float* rhs, float* x) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < batch) x[i] = rhs[i] / diag[i];
}

void launch_divide(int batch, const float* diag, const float* rhs, float* x) {
  divide<<<(batch + 63) / 64, 64>>>(batch, diag, rhs, x);
}
