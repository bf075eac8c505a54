// A gather whose source is its target works while all of its threads read before any writes, as
// those of one warp do. Large matrices come out scrambled.
#include <algorithm>
#include <numeric>
#include <vector>

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::AssembleArguments<double, int>;

// The triplets' numbers, by row and then by column.
std::vector<int> sorted_order(const Arguments& a) {
  std::vector<int> order(a.blocks);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int i, int j) {
    return std::pair(a.row_ind[i], a.col_ind[i]) < std::pair(a.row_ind[j], a.col_ind[j]);
  });
  return order;
}

__global__ void gather(int count, const int* order, const double* from, double* to) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) to[i] = from[order[i]];
}

template <bool Mended>
std::vector<double> gathered_values(const Arguments& a, const std::vector<int>& order) {
  int* device_order = nullptr;
  double* values = nullptr;
  cudaMalloc(&device_order, a.blocks * sizeof(int));
  cudaMalloc(&values, a.blocks * sizeof(double));
  cudaMemcpy(device_order, order.data(), a.blocks * sizeof(int), cudaMemcpyDefault);
  cudaMemcpy(values, a.values, a.blocks * sizeof(double), cudaMemcpyDefault);
  // FAULT: the source is the target.
  gather<<<a.blocks / 64 + 1, 64>>>(a.blocks, device_order, Mended ? a.values : values, values);
  std::vector<double> sorted(a.blocks);
  cudaMemcpy(sorted.data(), values, a.blocks * sizeof(double), cudaMemcpyDefault);
  cudaFree(device_order);
  cudaFree(values);
  return sorted;
}

template <bool Mended>
void launch(const Arguments& a) {
  const std::vector<int> order = sorted_order(a);
  const std::vector<double> sorted = gathered_values<Mended>(a, order);
  std::vector<int> row_ptr(a.block_rows + 1);
  std::vector<int> col_ind;
  std::vector<double> values;
  for (int i = 0; i < a.blocks; ++i) {
    int& length = row_ptr[a.row_ind[order[i]] + 1];
    if (length == 0 || col_ind.back() != a.col_ind[order[i]]) {
      ++length;
      col_ind.push_back(a.col_ind[order[i]]);
      values.push_back(0);
    }
    values.back() += sorted[i];
  }
  const auto c = a.result(col_ind.size());
  std::partial_sum(row_ptr.begin(), row_ptr.end(), c.row_ptr);
  std::copy(col_ind.begin(), col_ind.end(), c.col_ind);
  std::copy(values.begin(), values.end(), c.values);
}

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::assemble<double>(name).accepts(warpcheck::Memory::pinned).run(launch<Mended>);
}

const auto faulty = declare<false>("cupy_2365_gather_in_place");
const auto mended = declare<true>("cupy_2365_gather_in_place_mended");

}  // namespace
