// The snippets of kernels.md, with their results checked.

#include <vector>

#include <warpcheck/kernels/ilu0.hpp>
#include <warpcheck/kernels/spmv.hpp>
#include <warpcheck/kernels/tridiagonal.hpp>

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

int main() { return multiplies_and_solves() && solves_tridiagonal_systems() ? 0 : 1; }
