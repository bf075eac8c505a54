#include "cases/json_numbers.hpp"

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <cmath>

namespace warpcheck {
namespace {

constexpr double plain_nan = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::string_view nan_prefix = "nan:0x";
constexpr std::size_t line_width = 100;

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void print(const Json& json, const std::string& indent, std::string& text) {
  if (!json.is_structured() || json.empty()) {
    text += dump(json);
    return;
  }
  const bool flat = std::ranges::none_of(json, &Json::is_structured) && indent.size() > 1;
  const std::string inner = indent + "  ";
  text += json.is_array() ? '[' : '{';
  for (auto item = json.begin(); item != json.end(); ++item) {
    const bool first = item == json.begin();
    if (!first) text += ',';
    const std::string key = json.is_object() ? dump(item.key()) + ": " : "";
    const bool fits =
        flat && text.size() - text.rfind('\n') + key.size() + dump(*item).size() + 2 < line_width;
    text += !fits ? inner : first ? "" : " ";
    text += key;
    print(*item, inner, text);
  }
  if (!flat) text += indent;
  text += json.is_array() ? ']' : '}';
}

}  // namespace

Json to_json_number(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  if (bits == std::bit_cast<std::uint64_t>(plain_nan)) return "nan";
  if (std::isnan(value)) return fmt::format("{}{:x}", nan_prefix, bits);
  if (std::isinf(value)) return value > 0 ? "inf" : "-inf";
  const bool whole = value == std::trunc(value) && std::abs(value) < 1e15;
  if (whole && !(value == 0 && std::signbit(value))) return static_cast<std::int64_t>(value);
  return value;
}

std::optional<double> from_json_number(const Json& json) {
  // The parser gives a signed integer only for a minus sign.
  if (json.type() == Json::value_t::number_integer && json == 0) return -0.0;
  if (json.is_number()) return json.get<double>();
  if (!json.is_string()) return std::nullopt;

  std::string word = json;
  for (char& c : word) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (word == "nan") return plain_nan;
  if (word == "inf" || word == "+inf" || word == "infinity") return infinity;
  if (word == "-inf" || word == "-infinity") return -infinity;
  if (!word.starts_with(nan_prefix)) return std::nullopt;
  std::uint64_t bits = 0;
  const char* const end = word.data() + word.size();
  const bool whole = std::from_chars(word.data() + nan_prefix.size(), end, bits, 16).ptr == end;
  const auto value = std::bit_cast<double>(bits);
  return whole && std::isnan(value) ? std::optional(value) : std::nullopt;
}

std::string pretty(const Json& json) {
  std::string text;
  print(json, "\n", text);
  return text + "\n";
}

}  // namespace warpcheck
