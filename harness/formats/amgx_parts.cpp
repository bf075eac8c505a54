#include "formats/amgx_parts.hpp"

#include <fmt/core.h>

#include "formats/market_numbers.hpp"

namespace warpcheck::formats {

std::optional<AmgxOptions> read_amgx_options(std::span<const std::string_view> words,
                                             const MatrixLimits& limits, const LineReader& lines) {
  if (words.empty() || !words[0].starts_with("%%")) return std::nullopt;
  if (keyword(words[0]) != "amgx" && keyword(words[0]) != "nvamg") return std::nullopt;
  AmgxOptions options;
  std::vector<std::int64_t> sides;
  // Like AMGX, this passes over other words, such as "sorted".
  for (const std::string_view word : words.subspan(1)) {
    const std::string option = keyword(word);
    options.diagonal = options.diagonal || option == "diagonal";
    options.rhs = options.rhs || option == "rhs";
    options.solution = options.solution || option == "solution";
    if (option == "base0") options.index_base = 0;
    if (word[0] >= '0' && word[0] <= '9')
      sides.push_back(parse_whole(word, 1, limits.block_side, "the block size", lines));
  }
  if (sides.size() > 2) lines.fail("an AMGX comment has at most two block sizes");
  if (!sides.empty()) options.block = {sides.front(), sides.back()};
  return options;
}

AmgxArrays split_amgx_arrays(std::span<const double> numbers, const AmgxOptions& options,
                             std::int64_t rows, std::int64_t columns, const LineReader& lines) {
  const std::int64_t diagonal = options.diagonal ? rows * options.block.n_eqn : 0;
  const std::int64_t values =
      diagonal + (options.rhs ? rows : 0) + (options.solution ? columns : 0);
  // AMGX writes each vector's length ahead of it, and files from other programs often do not.
  const std::int64_t lengths = (options.rhs ? 1 : 0) + (options.solution ? 1 : 0);
  const bool has_lengths = std::ssize(numbers) == values + lengths;
  if (!has_lengths && std::ssize(numbers) != values) {
    lines.fail(
        fmt::format("the AMGX comment calls for {} numbers after the entries, but there are {}{}",
                    values + lengths, numbers.size(),
                    std::ssize(numbers) < values + lengths ? "; is the file truncated?" : ""));
  }
  const auto take = [&](std::int64_t count) {
    const auto taken = numbers.first(count);
    numbers = numbers.subspan(count);
    return std::vector(taken.begin(), taken.end());
  };
  const auto take_vector = [&](std::int64_t length, const char* name) {
    if (const double stated = has_lengths ? take(1)[0] : length; stated != length) {
      lines.fail(fmt::format("the {} should start with its length, {}, but starts with {}", name,
                             length, stated));
    }
    return take(length);
  };
  AmgxArrays arrays{take(diagonal)};
  if (options.rhs) arrays.rhs = take_vector(rows, "right-hand side");
  if (options.solution) take_vector(columns, "solution");
  return arrays;
}

}  // namespace warpcheck::formats
