#include "report/markup.hpp"

#include <fmt/format.h>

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

std::string escaped(const std::string& text) {
  std::string markup;
  for (const unsigned char c : as_utf8(text)) {
    if (c == '<' || c == '>' || c == '&' || c == '"') {
      markup += fmt::format("&#{};", c);
    } else if ((c < ' ' && c != '\n' && c != '\t') || c == 0x7f) {
      markup += fmt::format("\\x{:02x}", c);
    } else {
      markup += static_cast<char>(c);
    }
  }
  return markup;
}

}  // namespace warpcheck
