// Files that users have, and that are not Matrix Market.
#pragma once

#include <optional>
#include <string_view>

namespace warpcheck::formats {

/// From the first bytes of a file: what it is, and how to make a Matrix Market file of it.
std::optional<std::string_view> advice_on_foreign_format(std::string_view start);

}  // namespace warpcheck::formats
