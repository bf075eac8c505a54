// A const __restrict__ pointer lets the compiler read through a cache that writes do not reach.
// Other thread blocks write the solution while this one waits for it.
#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::TriangularSolveArguments<double, int>;

// One thread block per row, in the order in which they start. `state` has the count of those, and
// then a flag for each row that is solved.
__device__ __forceinline__ void solve_row(const Arguments& a, const double* solved, int* state) {
  const int row = atomicAdd(state, 1);
  volatile int* const done = state + 1;
  double sum = a.rhs[row];
  int k = a.row_ptr[row];
  for (; a.col_ind[k] < row; ++k) {
    while (done[a.col_ind[k]] == 0) continue;
    __threadfence();
    sum -= a.values[k] * solved[a.col_ind[k]];
  }
  a.x[row] = sum / a.values[k];
  __threadfence();
  done[row] = 1;
}

__global__ void solve(Arguments a, const double* solved, int* state) {
  solve_row(a, solved, state);
}

// FAULT: __restrict__, though the launch writes what it points at.
__global__ void solve_restricted(Arguments a, const double* __restrict__ solved, int* state) {
  solve_row(a, solved, state);
}

template <bool Mended>
void launch(const Arguments& a) {
  int* state = nullptr;
  cudaMalloc(&state, (a.block_rows + 1) * sizeof(int));
  cudaMemset(state, 0, (a.block_rows + 1) * sizeof(int));
  (Mended ? solve : solve_restricted)<<<a.block_rows, 1>>>(a, a.x, state);
  cudaFree(state);
}

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::triangular_solve<double>(name).block_sizes(1, 1).run(launch<Mended>);
}

const auto faulty = declare<false>("rocsparse_9006_restrict_on_solution");
const auto mended = declare<true>("rocsparse_9006_restrict_on_solution_mended");

}  // namespace
