#include "formats/market_numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace warpcheck::formats {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// The length of the white space that starts `text`. Web pages and word processors add no-break
/// spaces, and DOS ends a file with Ctrl-Z.
std::size_t space_length(std::string_view text) {
  const char c = text.front();
  if (c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\x1A') return 1;
  return c == '\xC2' && text.starts_with("\xC2\xA0") ? 2 : 0;
}

template <class Number>
std::errc parse_all(std::string_view text, Number& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return end == text.data() + text.size() ? error : std::errc::invalid_argument;
}

/// Rewrites what std::from_chars does not take: +1.5, 1.5D+03, and 1.5-100, which is how Fortran
/// prints an exponent of three digits.
std::string in_c_notation(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  std::string text(word);
  if (const auto letter = text.find_first_of("dDqQ"); letter != std::string::npos)
    text[letter] = 'e';
  if (text.size() > 5 && text.find('.') != std::string::npos) {
    const std::size_t sign = text.size() - 4;
    if ((text[sign] == '+' || text[sign] == '-') && is_digit(text[sign - 1]))
      text.insert(sign, 1, 'e');
  }
  return text;
}

[[noreturn]] void refuse_word(std::string_view word, const LineReader& lines) {
  if (word.find(',') != std::string_view::npos) {
    lines.fail(
        fmt::format("{} is not a number: write a decimal point, not a decimal comma, and "
                    "separate numbers with spaces",
                    quote(word)));
  }
  lines.fail(fmt::format("{} is not a number", quote(word)));
}

}  // namespace

void split_words(std::string_view line, std::vector<std::string_view>& words) {
  words.clear();
  const char* const end = line.data() + line.size();
  const char* word = line.data();
  for (const char* at = word; at != end;) {
    const bool printable = *at > ' ' && *at <= '~';
    const std::size_t space = printable ? 0 : space_length({at, end});
    if (space == 0) {
      ++at;
      continue;
    }
    if (at != word) words.emplace_back(word, at);
    word = at += space;
  }
  if (word != end) words.emplace_back(word, end);
}

std::string keyword(std::string_view word) {
  std::string text(word.substr(std::min(word.find_first_not_of('%'), word.size())));
  for (char& c : text) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return text;
}

std::string quote(std::string_view word) {
  constexpr std::size_t longest = 40;
  std::string text = "'";
  for (const char c : word.substr(0, longest)) {
    text += c >= ' ' && c <= '~' ? std::string(1, c)
                                 : fmt::format("\\x{:02X}", static_cast<unsigned char>(c));
  }
  return text + (word.size() > longest ? "...'" : "'");
}

double parse_real(std::string_view word, const LineReader& lines) {
  double value = 0;
  if (parse_all(word, value) != std::errc{}) {
    const std::string text = in_c_notation(word);
    const std::errc error = parse_all(text, value);
    if (error == std::errc::invalid_argument) refuse_word(word, lines);
    if (error == std::errc::result_out_of_range) {
      // A number too small for double is rounded like any other; one too large is an error.
      long double wide = 0;
      if (parse_all(text, wide) != std::errc{} || std::abs(wide) > 1) {
        lines.fail(fmt::format("{} is outside the range of double", quote(word)));
      }
      value = static_cast<double>(wide);
    }
  }
  if (!std::isfinite(value)) lines.fail(fmt::format("{} is not a finite number", quote(word)));
  return value;
}

std::int64_t parse_whole(std::string_view word, std::int64_t low, std::int64_t high,
                         std::string_view what, const LineReader& lines) {
  // A short cut for plain digits, which nearly all indices are.
  std::uint64_t whole = 0;
  bool plain = word.size() <= 18;
  for (const char c : word) {
    plain = plain && is_digit(c);
    whole = 10 * whole + (c - '0');
  }
  if (const auto index = static_cast<std::int64_t>(whole); plain && index >= low && index <= high)
    return index;

  const double value = parse_real(word, lines);
  if (value != std::trunc(value)) {
    lines.fail(fmt::format("{} must be a whole number, not {}", what, quote(word)));
  }
  if (value < static_cast<double>(low) || value > static_cast<double>(high)) {
    lines.fail(fmt::format("{} is {}, out of range: the limits are {} to {}", what, quote(word),
                           low, high));
  }
  return static_cast<std::int64_t>(value);
}

}  // namespace warpcheck::formats
