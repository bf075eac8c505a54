// The size of a thread block is half the count of columns, rounded down. A system of one equation
// gets no threads.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpaddArguments<double, int>;

// The matrices are small, and the result stores every place. One thread block per row.
__global__ void add(Arguments a, warpcheck::CsrResult<double, int>::Arrays c) {
  const int row = blockIdx.x;
  const int columns = a.left.block_cols;
  const auto entry = [&](const auto& term, int column) {
    for (int k = term.row_ptr[row]; k < term.row_ptr[row + 1]; ++k) {
      if (term.col_ind[k] == column) return term.values[k];
    }
    return 0.0;
  };
  for (int column = threadIdx.x; column < columns; column += blockDim.x) {
    c.col_ind[row * columns + column] = column;
    c.values[row * columns + column] = entry(a.left, column) + entry(a.right, column);
  }
  if (threadIdx.x == 0) c.row_ptr[row + 1] = (row + 1) * columns;
  if (threadIdx.x == 0 && row == 0) c.row_ptr[0] = 0;
}

template <bool Mended>
void launch(const Arguments& a) {
  // FAULT: for one column this is 0.
  const int threads = Mended ? (a.left.block_cols + 1) / 2 : a.left.block_cols / 2;
  add<<<a.left.block_rows, threads>>>(a, a.result(a.left.block_rows * a.left.block_cols));
}

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::spadd<double>(name).block_sizes(1, 1).square_matrices().sizes(1, 64).run(
      launch<Mended>);
}

const auto faulty = declare<false>("sundials_397_empty_launch");
const auto mended = declare<true>("sundials_397_empty_launch_mended");

}  // namespace
