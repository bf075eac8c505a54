// A well coupling, y -= C^T D^-1 B x, where B and C share their pattern and D^-1 is given.

#include <warpcheck/operation.hpp>

namespace {

template <class T, class Index>
struct Wells {
  static constexpr const char* name = "wells";
  warpcheck::BlockCsr<T, Index> B;
  const T *C, *inverses, *x;
  T* y;

  void declare(warpcheck::Operands& operands) {
    operands.size("wells", B.block_rows).between(1, 200);
    operands.size("cells", B.block_cols);
    operands.matrix("B", B, "wells", "cells", "4", "3");
    operands.input("C", C, "B.blocks * 4 * 3");
    operands.input("inverses", inverses, "wells * 4 * 4");
    operands.input("x", x, "cells * 3");
    operands.updated("y", y, "cells * 3");
  }

  void reference() const {
    for (Index w = 0; w < B.block_rows; ++w) {
      T z[4] = {};
      T solved[4] = {};
      for (Index k = B.row_ptr[w] * 12; k < B.row_ptr[w + 1] * 12; ++k)
        z[k % 12 / 3] += B.values[k] * x[B.col_ind[k / 12] * 3 + k % 3];
      for (Index k = 0; k < 16; ++k) solved[k / 4] += inverses[w * 16 + k] * z[k % 4];
      for (Index k = B.row_ptr[w] * 12; k < B.row_ptr[w + 1] * 12; ++k)
        y[B.col_ind[k / 12] * 3 + k % 3] -= C[k] * solved[k % 12 / 3];
    }
  }
};

// One warp takes a well. FAULT if `transposed`: D^-1 is read by columns.
__global__ void couple(Wells<double, int> a, bool transposed) {
  const int w = static_cast<int>(blockIdx.x);
  const int first = a.B.row_ptr[w] * 12 + static_cast<int>(threadIdx.x);
  const int end = a.B.row_ptr[w + 1] * 12;
  double z[4] = {};
  for (int k = first; k < end; k += 32)
    z[k % 12 / 3] += a.B.values[k] * a.x[a.B.col_ind[k / 12] * 3 + k % 3];
  for (double& sum : z) {
    for (int lanes = 16; lanes > 0; lanes /= 2) sum += __shfl_xor_sync(~0U, sum, lanes);
  }
  for (int k = first; k < end; k += 32) {
    double solved = 0;
    for (int i = k % 12 / 3, j = 0; j < 4; ++j)
      solved += a.inverses[w * 16 + (transposed ? j * 4 + i : i * 4 + j)] * z[j];
    atomicAdd(&a.y[a.B.col_ind[k / 12] * 3 + k % 3], -a.C[k] * solved);
  }
}

warpcheck::Subject declare(const char* name, bool transposed) {
  return warpcheck::subject<Wells, double>(name).short_sweep().run(
      [=](const auto& a) { couple<<<a.B.block_rows, 32>>>(a, transposed); });
}

const warpcheck::Subject subjects[] = {declare("wells", false), declare("wells_faulty", true)};

}  // namespace
