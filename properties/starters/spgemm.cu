// An SpGEMM and its subject. Put your own kernel in its place, and run `warpcheck check` on it.

#include <climits>
#include <memory>
#include <new>
#include <numeric>
#include <vector>

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpgemmArguments<double, int>;
using Result = warpcheck::CsrResult<double, int>::Arrays;

// c += a b, for row-major blocks of n x n.
__device__ void add_product(int n, const double* a, const double* b, double* c) {
  for (int e = 0; e < n * n; ++e) {
    double sum = 0;
    for (int k = 0; k < n; ++k) sum += a[e / n * n + k] * b[k * n + e % n];
    atomicAdd(&c[e], sum);
  }
}

// One warp merges the rows of `right` that a row of `left` names. `next` keeps how far it is in
// each. A first launch only counts the blocks.
template <bool Fills>
__global__ void merge(Arguments a, int* next, int* offsets, Result c) {
  const size_t area = static_cast<size_t>(a.n_var) * a.n_var;
  const int first = a.left.row_ptr[blockIdx.x] + threadIdx.x;
  const int end = a.left.row_ptr[blockIdx.x + 1];
  const auto column_of = [&](int i) {
    return next[i] < a.right.row_ptr[a.left.col_ind[i] + 1] ? a.right.col_ind[next[i]] : INT_MAX;
  };
  for (int i = first; i < end; i += 32) next[i] = a.right.row_ptr[a.left.col_ind[i]];
  for (int k = Fills ? offsets[blockIdx.x] : 0;; ++k) {
    int column = INT_MAX;
    for (int i = first; i < end; i += 32) column = min(column, column_of(i));
    for (int lane = 1; lane < 32; lane *= 2)
      column = min(column, __shfl_xor_sync(~0U, column, lane));
    if (column == INT_MAX) return;
    if (threadIdx.x == 0) Fills ? c.col_ind[k] = column : ++offsets[blockIdx.x];
    for (int i = first; i < end; i += 32) {
      if (column_of(i) != column) continue;
      const double* const of_right = a.right.values + next[i]++ * area;
      if (Fills) add_product(a.n_var, a.left.values + i * area, of_right, c.values + k * area);
    }
  }
}

// Room for `count` zeros on the device.
std::unique_ptr<int, decltype(&cudaFree)> zeros(size_t count) {
  int* data = nullptr;
  if (cudaMalloc(&data, sizeof(int) * count) != cudaSuccess) throw std::bad_alloc();
  cudaMemset(data, 0, sizeof(int) * count);
  return {data, cudaFree};
}

// Turns the lengths of rows into their offsets, and returns the total.
int scan(int* lengths, size_t rows) {
  std::vector<int> host(rows + 1);
  cudaMemcpy(host.data(), lengths, sizeof(int) * rows, cudaMemcpyDeviceToHost);
  std::exclusive_scan(host.begin(), host.end(), host.begin(), 0);
  cudaMemcpy(lengths, host.data(), sizeof(int) * host.size(), cudaMemcpyHostToDevice);
  return host.back();
}

void launch(const Arguments& a) {
  const size_t rows = a.left.block_rows;
  const auto offsets = zeros(rows + 1);
  const auto next = zeros(a.left.blocks + 1);
  merge<false><<<rows, 32>>>(a, next.get(), offsets.get(), Result{});
  const int blocks = scan(offsets.get(), rows);
  const Result c = a.result(blocks);
  cudaMemcpy(c.row_ptr, offsets.get(), sizeof(int) * (rows + 1), cudaMemcpyDeviceToDevice);
  if (blocks == 0) return;
  cudaMemset(c.values, 0, sizeof(double) * blocks * a.n_var * a.n_var);
  merge<true><<<rows, 32>>>(a, next.get(), offsets.get(), c);
}

// Calls before .run narrow the contract, as .block_sizes does, or widen it, as .tall_matrices()
// does. <warpcheck/sparse_results.hpp> and the headers that it includes list them.
const auto my_spgemm = warpcheck::spgemm<double, int>("my_spgemm").block_sizes(1, 3).run(launch);

}  // namespace
