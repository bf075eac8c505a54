// Y is scaled by beta, and then given to a routine that takes beta too. 0 and 1, the usual values,
// are their own squares.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmmArguments<double, int>;

// Y = alpha A X + beta Y, with one thread per value of Y.
__global__ void multiply(Arguments a, double alpha, double beta) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = i % a.block_rows;
  const int j = i / a.block_rows;
  if (j >= a.columns) return;
  double sum = 0;
  for (int k = a.row_ptr[row]; alpha != 0 && k < a.row_ptr[row + 1]; ++k)
    sum += a.values[k] * a.x[j * a.ldx + a.col_ind[k]];
  double& y = a.y[j * a.ldy + row];
  y = beta == 0 ? alpha * sum : alpha * sum + beta * y;
}

template <bool Mended>
void launch(const Arguments& a) {
  const int blocks = a.block_rows * a.columns / 64 + 1;
  // FAULT: the product scales Y itself.
  if (!Mended) multiply<<<blocks, 64>>>(a, 0, a.beta);
  multiply<<<blocks, 64>>>(a, a.alpha, a.beta);
}

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::spmm<double>(name).block_sizes(1, 1).alpha_beta().run(launch<Mended>);
}

const auto faulty = declare<false>("pytorch_55917_beta_twice");
const auto mended = declare<true>("pytorch_55917_beta_twice_mended");

}  // namespace
