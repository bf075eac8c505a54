// Doubles in JSON, which has no words for some of them.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace warpcheck {

using Json = nlohmann::ordered_json;

/// A number; or "nan", "inf", "-inf"; or, for any other NaN, its bits as "nan:0x7ff8000000000001".
Json to_json_number(double value);
std::optional<double> from_json_number(const Json& json);

/// Indented, but with lists of numbers on lines of their own length, not a line for each number.
std::string pretty(const Json& json);

}  // namespace warpcheck
