// An assembly from triplets and its subject. Put your own kernel in its place, and run `warpcheck
// check` on it.

#include <climits>
#include <memory>
#include <new>
#include <numeric>
#include <vector>

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::AssembleArguments<double, int>;
using Result = warpcheck::CsrResult<double, int>::Arrays;
constexpr int threads = 128;

// The triplets of each row form a list, in any order. They count from 1, and 0 ends a list.
struct Lists {
  int* first;
  int* next;
};

__global__ void link_triplets(Arguments a, Lists lists) {
  const int k = blockIdx.x * threads + threadIdx.x;
  if (k < a.blocks) lists.next[k] = atomicExch(&lists.first[a.row_ind[k]], k + 1);
}

// One thread goes through the list of one row, once for each of its columns. A first launch only
// counts those.
template <bool Fills>
__global__ void add_up(Arguments a, Lists lists, int* offsets, Result c) {
  const int row = blockIdx.x * threads + threadIdx.x;
  if (row >= a.block_rows) return;
  for (int to = offsets[row], done = -1;; ++to) {
    int column = INT_MAX;
    double sum = 0;
    for (int k = lists.first[row] - 1; k >= 0; k = lists.next[k] - 1) {
      if (a.col_ind[k] <= done || a.col_ind[k] > column) continue;
      sum = a.col_ind[k] == column ? sum + a.values[k] : a.values[k];
      column = a.col_ind[k];
    }
    if (column == INT_MAX) return;
    Fills ? c.col_ind[to] = column : ++offsets[row];
    if (Fills) c.values[to] = sum;
    done = column;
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
  const size_t rows = a.block_rows;
  const auto offsets = zeros(rows + 1);
  const auto first = zeros(rows);
  const auto next = zeros(a.blocks);
  const Lists lists{first.get(), next.get()};
  link_triplets<<<(a.blocks - 1) / threads + 1, threads>>>(a, lists);
  add_up<false><<<(rows - 1) / threads + 1, threads>>>(a, lists, offsets.get(), Result{});
  const Result c = a.result(scan(offsets.get(), rows));
  cudaMemcpy(c.row_ptr, offsets.get(), sizeof(int) * (rows + 1), cudaMemcpyDeviceToDevice);
  add_up<true><<<(rows - 1) / threads + 1, threads>>>(a, lists, offsets.get(), c);
}

// Calls before .run narrow the contract, as .triplets(1, 1000) does, or widen it, as
// .block_sizes(1, 4) does. <warpcheck/sparse_results.hpp> and the headers that it includes list
// them.
const auto my_assemble = warpcheck::assemble<double, int>("my_assemble").run(launch);

}  // namespace
