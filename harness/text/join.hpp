#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace warpcheck {

/// The items as fmt prints them, with the separator between each two.
template <class Range>
std::string join(const Range& items, std::string_view separator) {
  std::string text;
  std::string_view ahead;
  for (const auto& item : items) {
    text += fmt::format("{}{}", ahead, item);
    ahead = separator;
  }
  return text;
}

}  // namespace warpcheck
