#include "report/markup.hpp"

#include <fmt/core.h>

#include "cases/json_numbers.hpp"

namespace warpcheck {
namespace {

std::string as_utf8(const std::string& bytes) {
  if (std::ranges::all_of(bytes, [](unsigned char c) { return c < 0x80; })) return bytes;
  std::string text = Json::parse(Json(bytes).dump(-1, ' ', false, Json::error_handler_t::replace));
  for (const char* const not_xml : {"\uFFFE", "\uFFFF"}) {
    for (auto at = text.find(not_xml); at != std::string::npos; at = text.find(not_xml, at)) {
      text.replace(at, 3, "\uFFFD");
    }
  }
  return text;
}

}  // namespace

std::string printable(const std::string& text) {
  std::string visible;
  for (const unsigned char c : as_utf8(text)) {
    const bool control = (c < ' ' && c != '\n' && c != '\t') || c == 0x7f;
    visible += control ? fmt::format("\\x{:02x}", c) : std::string(1, static_cast<char>(c));
  }
  return visible;
}

std::string escaped(const std::string& text) {
  std::string markup;
  for (const char c : printable(text)) {
    const bool special = c == '<' || c == '>' || c == '&' || c == '"';
    markup += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return markup;
}

}  // namespace warpcheck
