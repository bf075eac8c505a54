// A hybrid of cyclic reduction (CR) and parallel cyclic reduction (PCR) ends by solving pairs of
// equations. At n = 2 the CR step leaves a single equation, and its partner is read from the start
// of the next array.
#include <warpcheck/warpcheck.hpp>

namespace {

struct Equation {
  float lower = 0, diag = 1, upper = 0, rhs = 0;
};

/// Five arrays of `size`, back to back.
struct System {
  __device__ System(float* memory, int length)
      : size(length),
        lower(memory),
        diag(lower + size),
        upper(diag + size),
        rhs(upper + size),
        x(rhs + size) {}

  __device__ Equation get(int i) const {
    return i >= 0 && i < size ? Equation{lower[i], diag[i], upper[i], rhs[i]} : Equation{};
  }

  __device__ void set(int i, const Equation& e) const {
    lower[i] = e.lower, diag[i] = e.diag, upper[i] = e.upper, rhs[i] = e.rhs;
  }

  /// Equation i, without the unknowns at distance `reach`.
  __device__ Equation reduced(int i, int reach) const {
    const Equation before = get(i - reach), after = get(i + reach);
    const float l = lower[i] / before.diag, u = upper[i] / after.diag;
    return {-l * before.lower, diag[i] - l * before.upper - u * after.lower, -u * after.upper,
            rhs[i] - l * before.rhs - u * after.rhs};
  }

  int size;
  float *lower, *diag, *upper, *rhs, *x;
};

// One block per system, which is padded to a power of two, and one thread per two equations.
__global__ void solve(int n, const float* lower, const float* diag, const float* upper,
                      const float* rhs, float* x) {
  extern __shared__ float shared[];
  const int t = threadIdx.x, half = blockDim.x, first = blockIdx.x * n;
  const System whole(shared, 2 * half), odd(whole.x + whole.size, half);
  for (int i = t; i < whole.size; i += half) {
    const int k = first + i;
    whole.set(i, i < n ? Equation{lower[k], diag[k], upper[k], rhs[k]} : Equation{});
  }
  __syncthreads();

  // One step of CR keeps the odd equations, and PCR reduces those to pairs.
  odd.set(t, whole.reduced(2 * t + 1, 1));
  __syncthreads();
  int reach = 1;
  for (; 2 * reach < half; reach *= 2) {
    const Equation next = odd.reduced(t, reach);
    __syncthreads();
    odd.set(t, next);
    __syncthreads();
  }

  // FAULT: when half is 1, there is no equation j.
  if (t < reach) {
    const int i = t, j = t + reach;
    const float determinant = odd.diag[i] * odd.diag[j] - odd.upper[i] * odd.lower[j];
    const float x_i = (odd.rhs[i] * odd.diag[j] - odd.upper[i] * odd.rhs[j]) / determinant;
    const float x_j = (odd.diag[i] * odd.rhs[j] - odd.rhs[i] * odd.lower[j]) / determinant;
    odd.x[i] = x_i;
    odd.x[j] = x_j;
  }
  __syncthreads();

  // Each even unknown follows from its two neighbours.
  const Equation even = whole.get(2 * t);
  const float x_before = t > 0 ? odd.x[t - 1] : 0;
  whole.x[2 * t] = (even.rhs - even.lower * x_before - even.upper * odd.x[t]) / even.diag;
  whole.x[2 * t + 1] = odd.x[t];
  __syncthreads();
  for (int i = t; i < n; i += half) x[first + i] = whole.x[i];
}

void launch(const warpcheck::TridiagonalArguments<float>& a) {
  int padded = 2;
  while (padded < a.n) padded *= 2;
  solve<<<a.batch, padded / 2, 5 * (padded + padded / 2) * sizeof(float)>>>(a.n, a.lower, a.diag,
                                                                            a.upper, a.rhs, a.x);
}

const auto subject =
    warpcheck::tridiagonal<float>("cudpp_123_two_equations").sizes(2, 512).run(launch);

}  // namespace
