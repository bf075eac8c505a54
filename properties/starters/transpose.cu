// A transposition and its subject. Put your own kernel in its place, and run `warpcheck check` on
// it.

#include <memory>
#include <new>
#include <numeric>
#include <vector>

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::TransposeArguments<double, int>;
using Result = warpcheck::CsrResult<double, int>::Arrays;
constexpr int threads = 128;

__global__ void count_columns(Arguments a, int* counts) {
  const int block = blockIdx.x * threads + threadIdx.x;
  if (block < a.blocks) atomicAdd(&counts[a.col_ind[block]], 1);
}

// One thread block goes row after row, so that the columns of the result ascend. Each thread moves
// one block of a row. `next` is the first free place in each row of the result.
__global__ void move_blocks(Arguments a, int* next, Result c) {
  const size_t area = static_cast<size_t>(a.n_var) * a.n_eqn;
  for (int row = 0; row < a.block_rows; ++row) {
    for (int from = a.row_ptr[row] + threadIdx.x; from < a.row_ptr[row + 1]; from += blockDim.x) {
      const int to = next[a.col_ind[from]]++;
      c.col_ind[to] = row;
      for (int e = 0; e < area; ++e) {
        const int mirrored = e % a.n_eqn * a.n_var + e / a.n_eqn;
        c.values[to * area + mirrored] = a.values[from * area + e];
      }
    }
    __syncthreads();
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
  const size_t rows = a.block_cols;
  const auto offsets = zeros(rows + 1);
  count_columns<<<a.blocks / threads + 1, threads>>>(a, offsets.get());
  const Result c = a.result(scan(offsets.get(), rows));
  cudaMemcpy(c.row_ptr, offsets.get(), sizeof(int) * (rows + 1), cudaMemcpyDeviceToDevice);
  move_blocks<<<1, 32>>>(a, offsets.get(), c);
}

// Calls before .run narrow the contract, as .block_sizes does, or widen it, as .tall_matrices()
// does. <warpcheck/sparse_results.hpp> and the headers that it includes list them.
const auto my_transpose =
    warpcheck::transpose<double, int>("my_transpose").block_sizes(1, 3).run(launch);

}  // namespace
