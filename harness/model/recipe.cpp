#include "model/recipe.hpp"

#include <algorithm>

namespace warpcheck {

std::vector<int64_t> boundary_counts(int64_t first, int64_t last) {
  std::vector<int64_t> counts;
  for (int64_t count = first; count <= 130; ++count) counts.push_back(count);
  for (int64_t power = 256; power <= last; power *= 2) {
    counts.insert(counts.end(), {power - 1, power, power + 1});
  }
  return counts;
}

std::vector<int64_t> clamped(std::vector<int64_t> values, Range range) {
  for (int64_t& value : values) value = range.clamp(value);
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

}  // namespace warpcheck
