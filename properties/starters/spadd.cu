// A sparse addition and its subject. Put your own kernel in its place, and run `warpcheck check` on
// it.

#include <climits>
#include <memory>
#include <new>
#include <numeric>
#include <vector>

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpaddArguments<double, int>;
using Result = warpcheck::CsrResult<double, int>::Arrays;
constexpr int threads = 128;

// One thread merges one row of both matrices. A first launch only counts the blocks.
template <bool Fills>
__global__ void merge(Arguments a, int* offsets, Result c) {
  const int row = blockIdx.x * threads + threadIdx.x;
  if (row >= a.left.block_rows) return;
  const size_t area = static_cast<size_t>(a.n_var) * a.n_var;
  int i = a.left.row_ptr[row];
  int j = a.right.row_ptr[row];
  for (int k = offsets[row];; ++k) {
    const int of_left = i < a.left.row_ptr[row + 1] ? a.left.col_ind[i] : INT_MAX;
    const int of_right = j < a.right.row_ptr[row + 1] ? a.right.col_ind[j] : INT_MAX;
    const int column = min(of_left, of_right);
    if (column == INT_MAX) return;
    Fills ? c.col_ind[k] = column : ++offsets[row];
    for (size_t e = 0; Fills && e < area; ++e) {
      c.values[k * area + e] = (of_left == column ? a.left.values[i * area + e] : 0) +
                               (of_right == column ? a.right.values[j * area + e] : 0);
    }
    if (of_left == column) ++i;
    if (of_right == column) ++j;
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
  merge<false><<<(rows - 1) / threads + 1, threads>>>(a, offsets.get(), Result{});
  const Result c = a.result(scan(offsets.get(), rows));
  cudaMemcpy(c.row_ptr, offsets.get(), sizeof(int) * (rows + 1), cudaMemcpyDeviceToDevice);
  merge<true><<<(rows - 1) / threads + 1, threads>>>(a, offsets.get(), c);
}

// Calls before .run narrow the contract, as .block_sizes does, or widen it, as .tall_matrices()
// does. <warpcheck/sparse_results.hpp> and the headers that it includes list them.
const auto my_spadd = warpcheck::spadd<double, int>("my_spadd").block_sizes(1, 3).run(launch);

}  // namespace
