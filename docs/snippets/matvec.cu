// The launcher that the manual's subject calls.

using Index = unsigned long;

namespace {

// One thread computes one value of y.
__global__ void matvec(Index rows, Index n, const Index* row_ptr, const Index* col_ind,
                       const double* values, const double* x, double* y) {
  const Index i = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= rows) return;
  double sum = 0;
  for (Index block = row_ptr[i / n]; block < row_ptr[i / n + 1]; ++block) {
    for (Index j = 0; j < n; ++j)
      sum += values[(block * n + i % n) * n + j] * x[col_ind[block] * n + j];
  }
  y[i] = sum;
}

}  // namespace

void launch_matvec(Index block_rows, Index n_var, const Index* row_ptr, const Index* col_ind,
                   const double* values, const double* x, double* y) {
  const Index rows = block_rows * n_var;
  matvec<<<(rows + 127) / 128, 128>>>(rows, n_var, row_ptr, col_ind, values, x, y);
}
