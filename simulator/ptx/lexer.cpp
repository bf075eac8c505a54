#include "ptx/lexer.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "ptx/error.hpp"

namespace warpcheck::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_name_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

template <class T, class... Format>
bool read_all(std::string_view digits, T& value, Format... format) {
  const char* const end = digits.data() + digits.size();
  const auto result = std::from_chars(&*digits.begin(), end, value, format...);
  return result.ec == std::errc() && result.ptr == end;
}

std::optional<Operand> read_number(std::string_view text) {
  Operand number{.kind = Operand::integer};
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | 0x20) : ' ';
  int base = text[0] == '0' ? 8 : 10;
  if (prefix == 'f' || prefix == 'd' || prefix == 'x' || prefix == 'b') {
    if (prefix == 'f') number.kind = Operand::f32;
    if (prefix == 'd') number.kind = Operand::f64;
    base = prefix == 'b' ? 2 : 16;
    text.remove_prefix(2);
  } else if (text.find_first_of(".eE") != std::string_view::npos) {
    double real = 0;
    if (!read_all(text, real)) return std::nullopt;
    return Operand{.kind = Operand::f64, .value = std::bit_cast<std::uint64_t>(real)};
  }
  if (text.size() > 1 && text.back() == 'U') text.remove_suffix(1);
  if (!read_all(text, number.value, base)) return std::nullopt;
  return number;
}

}  // namespace

Lexer::Lexer(std::string_view text, std::uint32_t first_line) : text_(text), line_(first_line) {
  scan();
}

bool Lexer::skip_comment() {
  const auto rest = text_.substr(at_);
  if (rest.starts_with("//")) {
    at_ += std::min(rest.find('\n'), rest.size());
    return true;
  }
  if (!rest.starts_with("/*")) return false;
  const auto end = rest.find("*/", 2);
  if (end == std::string_view::npos) fail("a comment is not closed");
  line_ += std::count(rest.begin(), rest.begin() + end, '\n');
  at_ += end + 2;
  return true;
}

void Lexer::skip_blanks() {
  while (at_ < text_.size()) {
    const char c = text_[at_];
    if (c == ' ' || c == '\t' || c == '\r' || c == '\n') {
      line_ += c == '\n';
      ++at_;
    } else if (c != '/' || !skip_comment()) {
      return;
    }
  }
}

void Lexer::scan() {
  skip_blanks();
  const auto rest = text_.substr(at_);
  std::size_t size = rest.empty() ? 0 : 1;
  const char first = rest.empty() ? ' ' : rest[0];
  if (first == '"') {
    size = rest.find('"', 1) + 1;
    if (size == 0) fail("a string is not closed");
  } else if (is_name_character(first) || first == '.' || first == '%') {
    const bool decimal = is_digit(first) && !(first == '0' && rest.size() > 1 && rest[1] > '9');
    for (; size < rest.size(); ++size) {
      const char c = rest[size];
      const bool exponent_sign =
          decimal && (c == '-' || c == '+') && (rest[size - 1] | 0x20) == 'e';
      if (rest.substr(size, 2) == "::") {
        ++size;
      } else if (!is_name_character(c) && !(c == '.' && first != '.') && !exponent_sign) {
        break;
      }
    }
  }
  token_ = rest.substr(0, size);
  at_ += size;
}

std::string_view Lexer::next() {
  if (token_.empty()) fail("the text ends too soon");
  const auto token = token_;
  scan();
  return token;
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  scan();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) fail("expected '" + std::string(token) + "'");
}

std::string_view Lexer::name() {
  if (token_.empty() || at_number() || !(is_name_character(token_[0]) || token_[0] == '%')) {
    fail("expected a name");
  }
  return next();
}

Operand Lexer::literal() {
  const bool negative = accept("-");
  auto number = at_number() ? read_number(token_) : std::nullopt;
  if (!number) fail("expected a number");
  next();
  if (negative && number->kind == Operand::integer) number->value = -number->value;
  if (negative && number->kind == Operand::f32) number->value ^= std::uint64_t{1} << 31;
  if (negative && number->kind == Operand::f64) number->value ^= std::uint64_t{1} << 63;
  return *number;
}

std::uint64_t Lexer::integer() {
  const Operand number = literal();
  if (number.kind != Operand::integer) fail("expected an integer");
  return number.value;
}

std::string_view Lexer::braced_text() {
  if (token_ != "{") fail("expected '{'");
  const std::size_t first = at_;
  for (std::size_t depth = 1; depth > 0;) {
    if (at_ == text_.size()) fail("a brace is not closed");
    const char c = text_[at_];
    if (c == '/' && skip_comment()) continue;
    line_ += c == '\n';
    depth += c == '{';
    depth -= c == '}';
    ++at_;
  }
  const auto inside = text_.substr(first, at_ - 1 - first);
  scan();
  return inside;
}

void Lexer::skip_past(std::string_view token) {
  while (next() != token) {
  }
}

void Lexer::fail(const std::string& what) const {
  throw Error("PTX line " + std::to_string(line_) + ", at '" + std::string(token_.substr(0, 60)) +
              "': " + what);
}

}  // namespace warpcheck::ptx
