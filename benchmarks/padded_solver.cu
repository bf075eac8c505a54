// A tridiagonal solver that pads every system to 512 equations, so that a large batch of tiny
// systems is much work for the simulator. docs/measurements.md times `warpcheck check` on it.

#include <warpcheck/warpcheck.hpp>

namespace {

constexpr int padded = 512;

struct Equation {
  double lower = 0;
  double diag = 1;
  double upper = 0;
  double rhs = 0;
};

// Parallel cyclic reduction, with a thread block for each system.
__global__ void solve(warpcheck::TridiagonalArguments<double> a) {
  __shared__ double lower[padded];
  __shared__ double diag[padded];
  __shared__ double upper[padded];
  __shared__ double rhs[padded];
  const int i = static_cast<int>(threadIdx.x);
  const size_t at = size_t{blockIdx.x} * a.n + i;
  Equation own;
  if (i < a.n) own = {a.lower[at], a.diag[at], a.upper[at], a.rhs[at]};

  for (int distance = 1; distance < padded; distance *= 2) {
    lower[i] = own.lower;
    diag[i] = own.diag;
    upper[i] = own.upper;
    rhs[i] = own.rhs;
    __syncthreads();
    if (const int before = i - distance; before >= 0) {
      const double multiple = own.lower / diag[before];
      own.lower = -multiple * lower[before];
      own.diag -= multiple * upper[before];
      own.rhs -= multiple * rhs[before];
    }
    if (const int after = i + distance; after < padded) {
      const double multiple = own.upper / diag[after];
      own.upper = -multiple * upper[after];
      own.diag -= multiple * lower[after];
      own.rhs -= multiple * rhs[after];
    }
    __syncthreads();
  }
  if (i < a.n) a.x[at] = own.rhs / own.diag;
}

const auto padded_solver =
    warpcheck::tridiagonal<double>("padded_solver").sizes(1, padded).run([](const auto& a) {
      solve<<<a.batch, padded>>>(a);
    });

}  // namespace
