// Sorting triplets does not make a matrix of them. A product adds up repeated places and looks
// right, but a look-up sees only the first.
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

template <bool Mended>
void launch(const Arguments& a) {
  std::vector<int> row_ptr(a.block_rows + 1);
  std::vector<int> col_ind;
  std::vector<double> values;
  for (const int k : sorted_order(a)) {
    int& length = row_ptr[a.row_ind[k] + 1];
    // FAULT: a triplet at the place of the one before must be added to it.
    if (Mended && length > 0 && col_ind.back() == a.col_ind[k]) {
      values.back() += a.values[k];
      continue;
    }
    ++length;
    col_ind.push_back(a.col_ind[k]);
    values.push_back(a.values[k]);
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

const auto faulty = declare<false>("cudajl_2185_duplicates_kept");
const auto mended = declare<true>("cudajl_2185_duplicates_kept_mended");

}  // namespace
