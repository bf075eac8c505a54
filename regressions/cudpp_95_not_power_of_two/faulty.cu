// Cyclic reduction eliminates every second equation of a level and solves those on the way back.
// A level of odd length has one more of them than half its length.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::TridiagonalArguments<double>;
constexpr int max_n = 512;

// One block per system, and one thread per two equations. The solution replaces the right-hand
// side.
__global__ void solve(Arguments a) {
  __shared__ double lower[max_n], diag[max_n], upper[max_n], x[max_n];
  const int n = a.n, t = threadIdx.x, first = blockIdx.x * n;
  for (int i = t; i < n; i += blockDim.x) {
    lower[i] = a.lower[first + i], diag[i] = a.diag[first + i];
    upper[i] = a.upper[first + i], x[i] = a.rhs[first + i];
  }

  // A level holds the n / step equations step - 1, 2 step - 1, ...
  int step = 1;
  for (; 2 * step <= n; step *= 2) {
    __syncthreads();
    const int i = 2 * step * (t + 1) - 1, before = i - step, after = i + step;
    if (i >= n) continue;
    const double l = lower[i] / diag[before];
    lower[i] = -l * lower[before], diag[i] -= l * upper[before], x[i] -= l * x[before];
    if (after >= n) continue;
    const double u = upper[i] / diag[after];
    upper[i] = -u * upper[after], diag[i] -= u * lower[after], x[i] -= u * x[after];
  }

  for (; step >= 1; step /= 2) {
    __syncthreads();
    // FAULT: half of the level must be rounded up.
    if (t >= max(1, n / step / 2)) continue;
    const int i = 2 * step * t + step - 1;
    if (i - step >= 0) x[i] -= lower[i] * x[i - step];
    if (i + step < n) x[i] -= upper[i] * x[i + step];
    x[i] /= diag[i];
  }
  __syncthreads();
  for (int i = t; i < n; i += blockDim.x) a.x[first + i] = x[i];
}

void launch(const Arguments& a) { solve<<<a.batch, (a.n + 1) / 2>>>(a); }

const auto subject =
    warpcheck::tridiagonal<double>("cudpp_95_not_power_of_two").sizes(1, max_n).run(launch);

}  // namespace
