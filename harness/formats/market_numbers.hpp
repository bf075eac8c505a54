#pragma once

// The words and numbers of a Matrix Market line. Nothing here depends on the locale.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/line_reader.hpp"

namespace warpcheck::formats {

/// Replaces `words` with those of `line`, which white space separates.
void split_words(std::string_view line, std::vector<std::string_view>& words);

/// `word` in lower case, without the percent signs that start it.
std::string keyword(std::string_view word);

/// In quotes, cut short, and safe to print.
std::string quote(std::string_view word);

/// A finite number as C or Fortran prints it. Fails on the current line of `lines` otherwise.
double parse_real(std::string_view word, const LineReader& lines);

/// A whole number from `low` to `high`, in any notation. `what` names it in the message otherwise.
std::int64_t parse_whole(std::string_view word, std::int64_t low, std::int64_t high,
                         std::string_view what, const LineReader& lines);

}  // namespace warpcheck::formats
