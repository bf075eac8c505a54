// The routine wants the shape of the matrix as it is stored, and gets that of its transpose. For a
// square matrix the two are the same.
#include <stdexcept>

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;

// One thread per stored row.
__global__ void scatter(Arguments a, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k)
    atomicAdd(&a.y[a.col_ind[k]], a.values[k] * a.x[row]);
}

template <bool Mended>
void launch(const Arguments& a) {
  // FAULT: rows and columns are swapped.
  const int rows = Mended ? a.block_rows : a.block_cols;
  const int columns = Mended ? a.block_cols : a.block_rows;
  const int length_of_x = a.block_rows;
  if (length_of_x != rows) throw std::invalid_argument("dimension mismatch");
  cudaMemset(a.y, 0, columns * sizeof(double));
  scatter<<<rows / 64 + 1, 64>>>(a, rows);
}

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::spmv<double>(name).block_sizes(1, 1).transposed().run(launch<Mended>);
}

const auto faulty = declare<false>("cupy_571_transposed_shape");
const auto mended = declare<true>("cupy_571_transposed_shape_mended");

}  // namespace
