// Duplicates are merged after a sort whose keys are in the wrong order, which leaves the entries by
// columns. The product needs those of a row to be neighbours.
#include <algorithm>
#include <numeric>
#include <vector>

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;

// The first thread of each run of entries with one row adds up that run.
__global__ void multiply(Arguments a, const int* order) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  if (first >= a.blocks) return;
  const int row = a.row_ind[order[first]];
  if (first > 0 && a.row_ind[order[first - 1]] == row) return;
  double sum = 0;
  for (int i = first; i < a.blocks && a.row_ind[order[i]] == row; ++i)
    sum += a.values[order[i]] * a.x[a.col_ind[order[i]]];
  atomicExch(reinterpret_cast<unsigned long long*>(a.y + row), __double_as_longlong(sum));
}

template <bool Mended>
void launch(const Arguments& a) {
  // FAULT: the first key must be the row.
  const int* const keys = Mended ? a.row_ind : a.col_ind;
  std::vector<int> key(a.blocks);
  cudaMemcpy(key.data(), keys, a.blocks * sizeof(int), cudaMemcpyDeviceToHost);
  std::vector<int> order(a.blocks);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int i, int j) { return key[i] < key[j]; });

  int* device_order = nullptr;
  cudaMalloc(&device_order, a.blocks * sizeof(int));
  cudaMemcpy(device_order, order.data(), a.blocks * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(a.y, 0, a.block_rows * sizeof(double));
  multiply<<<a.blocks / 64 + 1, 64>>>(a, device_order);
  cudaFree(device_order);
}

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::spmv<double>(name)
      .block_sizes(1, 1)
      .stored_as(warpcheck::coo)
      .run(launch<Mended>);
}

const auto faulty = declare<false>("cupy_3620_coo_column_order");
const auto mended = declare<true>("cupy_3620_coo_column_order_mended");

}  // namespace
