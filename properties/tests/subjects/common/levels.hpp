// Level scheduling: the rows of one level of a triangle depend on earlier levels alone.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "device_array.hpp"

namespace corpus {

enum class Triangle { lower, upper };

inline std::vector<int> level_of_each_row(const std::vector<int>& row_ptr,
                                          const std::vector<int>& col_ind, Triangle triangle) {
  const int rows = static_cast<int>(row_ptr.size()) - 1;
  const bool lower = triangle == Triangle::lower;
  std::vector<int> level(rows);
  for (int step = 0; step < rows; ++step) {
    const int row = lower ? step : rows - 1 - step;
    for (int k = row_ptr[row]; k < row_ptr[row + 1]; ++k) {
      if (lower ? col_ind[k] < row : col_ind[k] > row) {
        level[row] = std::max(level[row], level[col_ind[k]] + 1);
      }
    }
  }
  return level;
}

class Levels {
 public:
  Levels() = default;

  Levels(const std::vector<int>& level, cudaStream_t stream)
      : starts_(*std::max_element(level.begin(), level.end()) + 2) {
    for (const int each : level) ++starts_[each + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    std::vector<int> next = starts_;
    std::vector<int> rows(level.size());
    for (int row = 0; row < static_cast<int>(level.size()); ++row) rows[next[level[row]]++] = row;
    rows_ = DeviceArray<int>(rows.data(), rows.size(), stream);
  }

  /// Calls `launch(rows, count)` for each level in turn. `rows` is device memory.
  template <class Launch>
  void for_each(Launch launch) const {
    for (std::size_t i = 0; i + 1 < starts_.size(); ++i) {
      launch(rows_.data() + starts_[i], starts_[i + 1] - starts_[i]);
    }
  }

 private:
  std::vector<int> starts_;
  DeviceArray<int> rows_;
};

}  // namespace corpus
