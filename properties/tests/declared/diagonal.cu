// The block diagonal of a matrix, with zeros and a place of -1 where it stores none.

#include <warpcheck/operation.hpp>

namespace {

template <class T, class Index>
struct Diagonal {
  static constexpr const char* name = "diagonal";
  warpcheck::BlockCsr<T, Index> A;
  T* blocks;
  Index* places;

  void declare(warpcheck::Operands& operands) {
    operands.size("rows", A.block_rows);
    operands.block_size("n", A.n_var);
    operands.matrix("A", A, "rows", "rows", "n", "n");
    operands.output("blocks", blocks, "rows * n * n");
    operands.output("places", places, "rows");
  }

  void reference() const {
    for (Index row = 0, area = A.n_var * A.n_var; row < A.block_rows; ++row) {
      places[row] = -1;
      for (Index k = A.row_ptr[row]; k < A.row_ptr[row + 1]; ++k) {
        if (A.col_ind[k] == row) places[row] = k;
      }
      for (Index i = 0; i < area; ++i)
        blocks[row * area + i] = places[row] < 0 ? 0 : A.values[places[row] * area + i];
    }
  }
};

// FAULT unless `exact`: the first block at or past the diagonal is taken.
__global__ void extract(Diagonal<float, int> a, bool exact) {
  const int row = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (row >= a.A.block_rows) return;
  int k = a.A.row_ptr[row];
  while (k < a.A.row_ptr[row + 1] && a.A.col_ind[k] < row) ++k;
  const bool found = k < a.A.row_ptr[row + 1] && (!exact || a.A.col_ind[k] == row);
  a.places[row] = found ? k : -1;
  for (int i = 0, area = a.A.n_var * a.A.n_var; i < area; ++i)
    a.blocks[row * area + i] = found ? a.A.values[k * area + i] : 0;
}

warpcheck::Subject declare(const char* name, bool exact) {
  return warpcheck::subject<Diagonal, float>(name).short_sweep().run(
      [=](const auto& a) { extract<<<(a.A.block_rows + 127) / 128, 128>>>(a, exact); });
}

const warpcheck::Subject subjects[] = {declare("diagonal", true),
                                       declare("diagonal_faulty", false)};

}  // namespace
