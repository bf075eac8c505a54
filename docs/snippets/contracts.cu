// The snippets of contracts.md that launch kernels.

#include <cuda/std/complex>
#include <functional>
#include <stdexcept>

#include <warpcheck/warpcheck.hpp>

namespace {

template <class Arguments>
__global__ void multiply(Arguments a) {
  const int row = blockIdx.x, i = threadIdx.x;
  auto sum = decltype(a.alpha){};
  for (int k = a.row_ptr[row] - a.index_base; k < a.row_ptr[row + 1] - a.index_base; ++k) {
    for (int j = 0; j < a.n_eqn; ++j) {
      const int entry = a.column_major ? j * a.n_var + i : i * a.n_eqn + j;
      sum += a.values[k * a.n_var * a.n_eqn + entry] *
             a.x[(a.col_ind[k] - a.index_base) * a.n_eqn + j];
    }
  }
  auto& y = a.y[row * a.n_var + i];
  y = a.beta == decltype(a.beta){} ? a.alpha * sum : a.alpha * sum + a.beta * y;
}

const auto launch = [](const auto& a) { multiply<<<a.block_rows, a.n_var, 0, a.stream>>>(a); };

__global__ void update(warpcheck::AxpbyArguments<double> a) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < a.n) a.y[i * a.incy] = a.alpha * a.x[i * a.incx] + a.beta * a.y[i * a.incy];
}

__global__ void multiply_ell(warpcheck::SpmvArguments<double, int> a) {
  const int row = blockIdx.x;
  double sum = 0;
  for (int k = 0; k < a.width; ++k) {
    const int slot = k * a.block_rows + row;
    if (a.col_ind[slot] >= 0) sum += a.values[slot] * a.x[a.col_ind[slot]];
  }
  a.y[row] = sum;
}

__global__ void solve_interleaved(warpcheck::TridiagonalArguments<double> a) {
  const int s = blockIdx.x;
  double ratio[64], pivot = a.diag[s];
  a.x[s] = a.rhs[s] / pivot;
  for (int i = 1; i < a.n; ++i) {
    const int at = i * a.stride + s;
    ratio[i] = a.upper[at - a.stride] / pivot;
    pivot = a.diag[at] - a.lower[at] * ratio[i];
    a.x[at] = (a.rhs[at] - a.lower[at] * a.x[at - a.stride]) / pivot;
  }
  for (int i = a.n - 1; i > 0; --i) a.x[(i - 1) * a.stride + s] -= ratio[i] * a.x[i * a.stride + s];
}

template <class Arguments>
__global__ void divide(Arguments a) {
  const int row = blockIdx.x;
  for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) {
    if (a.col_ind[k] == row) a.x[row] = a.relaxation * (a.rhs[row] / a.values[k]);
  }
}

struct Launcher {
  template <class Arguments>
  explicit Launcher(const Arguments& a) : run([a] { launch(a); }) {}
  std::function<void()> run;
};

// clang-format off
const auto plain = warpcheck::spmv<double, int>("plain").run(launch);

const auto anywhere = warpcheck::axpby<double>("anywhere")
    .empty_problems()
    .accepts(warpcheck::kernel_memory)
    .unaligned_pointers()
    .any_stream()
    .run([](const auto& a) {
      if (a.n > 0) update<<<(a.n + 127) / 128, 128, 0, a.stream>>>(a);
    });

const auto careful = warpcheck::axpby<double>("careful")
    .refuses_invalid_sizes()
    .run([](const auto& a) {
      if (a.n < 0) throw std::invalid_argument("n is negative");
      update<<<(a.n + 127) / 128, 128>>>(a);
    });

const auto bound_once = warpcheck::spmv<double>("bound_once")
    .fixed_vectors()
    .set_up([](const auto& a) { return Launcher(a); })
    .apply([](const Launcher& launcher, const auto&) { launcher.run(); });

const auto from_fortran = warpcheck::spmv<double>("from_fortran")
    .block_sizes({2, 4, 5})
    .one_based()
    .column_major_blocks()
    .run(launch);

const auto ell_product = warpcheck::spmv<double>("ell_product")
    .stored_as(warpcheck::ell)
    .block_sizes(1, 1)
    .run([](const auto& a) { multiply_ell<<<a.block_rows, 1>>>(a); });

const auto in_complex = warpcheck::spmv<cuda::std::complex<double>>("in_complex").run(launch);
const auto mixed = warpcheck::spmv<double, int, float>("mixed").run(launch);

const auto like_blas = warpcheck::spmv<double>("like_blas").alpha_beta().tall_matrices().run(launch);

const auto strided = warpcheck::axpby<double>("strided")
    .any_increments()
    .run([](const auto& a) { update<<<(a.n + 127) / 128, 128>>>(a); });

const auto columns = warpcheck::tridiagonal<double>("columns")
    .sizes(1, 64)
    .interleaved()
    .ignores_corners()
    .run([](const auto& a) { solve_interleaved<<<a.batch, 1>>>(a); });

const auto damped = warpcheck::jacobi<double>("damped")
    .block_sizes(1, 1)
    .halo()
    .relaxation()
    .in_place_or_not()
    .run([](const auto& a) { divide<<<a.block_rows, 1>>>(a); });
// clang-format on

}  // namespace
