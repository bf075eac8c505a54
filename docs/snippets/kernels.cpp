// The snippets of kernels.md, with their results checked.

#include <vector>

#include <cstdio>
#include <warpcheck/kernels/error.hpp>
#include <warpcheck/kernels/ilu0.hpp>
#include <warpcheck/kernels/jacobi.hpp>
#include <warpcheck/kernels/spmv.hpp>
#include <warpcheck/kernels/triangular.hpp>
#include <warpcheck/kernels/tridiagonal.hpp>
#include <warpcheck/kernels/vectors.hpp>

namespace {

bool multiplies_and_solves() {
  using namespace warpcheck::kernels;

  // block_rows, block_cols, blocks, n_var, n_eqn
  const BlockShape shape{2, 2, 3, 1, 1};
  const int row_ptr[] = {0, 1, 3};
  const int col_ind[] = {0, 0, 1};
  const double values[] = {2, 1, 2};
  const auto a = BlockMatrix<double>::from_host(shape, row_ptr, col_ind, values);

  const DeviceVector<double> x(std::vector{1.0, 1.0});
  DeviceVector<double> y(2);
  spmv(1.0, a, x, 0.0, y);  // y = [2, 3]

  Ilu0<double> ilu0(a.view());
  ilu0.apply(y, y);  // y = [1, 1]

  return y.to_host() == std::vector{1.0, 1.0};
}

bool works_on_foreign_arrays() {
  using namespace warpcheck::kernels;
  const BlockShape shape{2, 2, 3, 1, 1};
  const DeviceVector<int> offsets(std::vector{0, 1, 3});
  const DeviceVector<int> columns(std::vector{0, 0, 1});
  const DeviceVector<double> entries(std::vector{2.0, 1.0, 2.0});
  DeviceVector<double> vectors(std::vector{1.0, 1.0, 0.0, 0.0});
  const int* const row_ptr = offsets.data();
  const int* const col_ind = columns.data();
  const double* const values = entries.data();
  double* const input = vectors.data();
  double* const output = input + 2;
  cudaStream_t stream = nullptr;

  // Your own arrays, which must be where a kernel can use them.
  const auto a = BlockMatrixView<double>::from_device(shape, row_ptr, col_ind, values);
  const auto x = device_span(input, shape.cols(), "x");
  const auto y = device_span(output, shape.rows(), "y");
  spmv(1.0, a, x, 0.0, y);

  DeviceVector<double> pieces(spmv_workspace_size(a.shape()));
  spmv(1.0, a, x, 0.0, y, pieces, stream);

  TriangularSolver<double> forward(a, Triangle::lower);
  forward.apply(y, y);

  Jacobi<double> jacobi(a.pattern());  // once
  jacobi.set_relaxation(2);
  jacobi.update_async(a.values(), stream);  // in each time step
  jacobi.apply(y, x, stream);
  jacobi.check_pivots(stream);

  const TransposedSpmv transposed(a.pattern());
  transposed.multiply(1.0, a.values(), x, 0.0, y);

  DeviceBuffer workspace(reduction_workspace_bytes);
  DeviceVector<double> result(1);
  dot(x, y, result, workspace);

  try {
    spmv(1.0, a, x, 0.0, x);
  } catch (const InvalidArgument& error) {
    std::puts(error.what());  // y overlaps x
  }
  return vectors.to_host() == std::vector{1.0, 1.0, 3.0, 2.0} && result.to_host()[0] == 5;
}

bool solves_tridiagonal_systems() {
  using namespace warpcheck::kernels;
  const int n = 2;
  const int batch = 1;
  const int stride = n;
  const DeviceVector<double> lower(std::vector{0.0, 2.0});
  const DeviceVector<double> diag(std::vector{4.0, 4.0});
  const DeviceVector<double> upper(std::vector{0.0, 0.0});
  const DeviceVector<double> rhs(std::vector{4.0, 10.0});
  DeviceVector<double> x(n);
  cudaStream_t stream = nullptr;

  const TridiagonalBatch<double> a{{n, batch, stride}, lower, diag, upper};
  DeviceBuffer workspace(tridiagonal_workspace_bytes<double>(a.shape, Pivoting::none));
  solve_tridiagonal(a, rhs, x, Pivoting::none, workspace, stream);

  return x.to_host() == std::vector{1.0, 2.0};
}

}  // namespace

int main() {
  return multiplies_and_solves() && works_on_foreign_arrays() && solves_tridiagonal_systems() ? 0
                                                                                              : 1;
}
