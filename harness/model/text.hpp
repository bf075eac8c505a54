// Numbers and lists as reports show them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/contract.hpp"

namespace warpcheck {

/// The shortest digits that give the value back in that type.
std::string number(double value, Scalar type);

/// "[1, 2, 3]". A long list is cut to a few entries around `focus`.
std::string list(std::span<const double> values, Scalar type, int64_t focus = 0);
std::string list(std::span<const int64_t> indices, int64_t added = 0);

/// "1 row", "2 rows".
std::string counted(int64_t count, std::string_view noun);

/// "3", or "3" `to` "130", for each run of neighbours in the map whose values are `wanted`.
template <class Map, class Wanted>
std::vector<std::string> runs_of(const Map& map, Wanted wanted, const std::string& to) {
  const auto in_run = [&](const auto& entry) { return wanted(entry.second); };
  std::vector<std::string> runs;
  for (auto first = std::ranges::find_if(map, in_run); first != map.end();) {
    const auto last = std::find_if_not(first, map.end(), in_run);
    runs.push_back(std::to_string(first->first));
    if (std::next(first) != last) runs.back() += to + std::to_string(std::prev(last)->first);
    first = std::find_if(last, map.end(), in_run);
  }
  return runs;
}

/// Shows arrays side by side, those that are mostly zero by their nonzeros alone.
class ArraysText {
 public:
  explicit ArraysText(Scalar type) : type_(type) {}

  void add(std::string_view name, std::span<const double> values);
  /// ", x = [1, 2], values[30] = 1, all else 0".
  std::string str() const { return text_ + (left_out_zeros_ ? ", all else 0" : ""); }

 private:
  Scalar type_;
  std::string text_;
  bool left_out_zeros_ = false;
};

/// The word as a POSIX shell would have to be given it.
std::string shell_quoted(const std::string& word);

/// Every line indented, and control characters made visible, so that text stays text.
std::string indented(const std::string& text, int spaces = 2);

/// "did you mean spmv?", if one of the names is a slip or two away from the word.
std::optional<std::string> suggestion(std::string_view word, const std::vector<std::string>& names);

}  // namespace warpcheck
