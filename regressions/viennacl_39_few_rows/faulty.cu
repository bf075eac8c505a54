// The entries are shared among 64 groups at the starts of rows. Each row sets at most one boundary,
// so a matrix with few rows leaves the rest at 0, and the last group does all rows again.
#include <algorithm>
#include <vector>

#include <warpcheck/warpcheck.hpp>

namespace {

using Arguments = warpcheck::SpmvArguments<double, int>;
constexpr int groups = 64;

struct Boundaries {
  int at[groups + 1];
};

// One thread per group.
__global__ void multiply(Arguments a, Boundaries boundaries) {
  for (int k = boundaries.at[blockIdx.x]; k < boundaries.at[blockIdx.x + 1]; ++k)
    a.y[a.row_ind[k]] += a.values[k] * a.x[a.col_ind[k]];
}

template <bool Mended>
void launch(const Arguments& a) {
  std::vector<int> rows(a.blocks);
  cudaMemcpy(rows.data(), a.row_ind, a.blocks * sizeof(int), cudaMemcpyDeviceToHost);
  Boundaries boundaries{};
  int group = 1;
  for (int k = 1; k <= a.blocks && group < groups; ++k) {
    const bool row_ends = k == a.blocks || rows[k] != rows[k - 1];
    if (row_ends && long{k} * groups >= long{group} * a.blocks) boundaries.at[group++] = k;
  }
  // FAULT: every boundary that is left must be the end, not only the last.
  std::fill(boundaries.at + (Mended ? group : groups), boundaries.at + groups + 1, a.blocks);
  cudaMemset(a.y, 0, a.block_rows * sizeof(double));
  multiply<<<groups, 1>>>(a, boundaries);
}

template <bool Mended>
warpcheck::Subject declare(const char* name) {
  return warpcheck::spmv<double>(name)
      .block_sizes(1, 1)
      .stored_as(warpcheck::coo)
      .run(launch<Mended>);
}

const auto faulty = declare<false>("viennacl_39_few_rows");
const auto mended = declare<true>("viennacl_39_few_rows_mended");

}  // namespace
