// The caller spells the conjugate transpose 'H' and the routine 'C'. A mode that it does not know
// falls through to the plain product, which is right for a Hermitian matrix.
#include <cuComplex.h>

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<cuDoubleComplex, int>;

// One thread per stored row.
__global__ void multiply(Arguments a, char mode) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.block_rows) return;
  const bool transposed = mode == 'T' || mode == 'C';
  for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) {
    const cuDoubleComplex term = cuCmul(mode == 'C' ? cuConj(a.values[k]) : a.values[k],
                                        a.x[transposed ? row : a.col_ind[k]]);
    cuDoubleComplex& y = a.y[transposed ? a.col_ind[k] : row];
    atomicAdd(&y.x, term.x);
    atomicAdd(&y.y, term.y);
  }
}

template <bool Mended>
void launch(const Arguments& a) {
  cudaMemset(a.y, 0, a.block_rows * sizeof(cuDoubleComplex));
  // FAULT: 'H' is not one of the routine's modes.
  multiply<<<a.block_rows / 64 + 1, 64>>>(a, Mended ? 'C' : 'H');
}

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::spmv<cuDoubleComplex>(name)
      .transposed()
      .conjugated()
      .block_sizes(1, 1)
      .square_matrices()
      .run(launch<Mended>);
}

const auto faulty = declare<false>("trilinos_7694_conjugate_mode_ignored");
const auto mended = declare<true>("trilinos_7694_conjugate_mode_ignored_mended");

}  // namespace
