#include "formats/market_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <tuple>
#include <utility>

#include "formats/market_numbers.hpp"

namespace warpcheck::formats {

MarketFile::MarketFile(const std::filesystem::path& file, const MatrixLimits& limits)
    : lines_(file), limits_(limits) {
  read_banner();
  read_size();
  refuse_emptiness();
}

void MarketFile::read_banner() {
  constexpr std::string_view example = "'%%MatrixMarket matrix coordinate real general'";
  while (words_.empty()) {
    const auto line = lines_.next();
    if (!line) lines_.fail("the file is empty");
    split_words(*line, words_);
  }
  if (words_.size() > 1 && keyword(words_[0]).empty()) words_.erase(words_.begin());
  if (keyword(words_[0]) != "matrixmarket") {
    lines_.fail(fmt::format("a Matrix Market file starts with a banner such as {}, not with {}",
                            example, quote(words_[0])));
  }
  if (words_.size() < 5) lines_.fail(fmt::format("the banner needs five words, as in {}", example));
  if (words_.size() > 5) {
    lines_.fail(fmt::format("the banner has {} after its five words", quote(words_[5])));
  }

  const auto refuse = [&](int word, std::string_view choices) {
    lines_.fail(fmt::format("the banner has {} where {} belongs", quote(words_[word]), choices));
  };
  vector_ = keyword(words_[1]) == "vector";
  if (!vector_ && keyword(words_[1]) != "matrix") refuse(1, "matrix or vector");
  array_ = keyword(words_[2]) == "array";
  if (!array_ && keyword(words_[2]) != "coordinate") refuse(2, "coordinate or array");

  const std::string field = keyword(words_[3]);
  if (field == "complex") lines_.fail("complex values are not supported; the matrix must be real");
  if (field == "integer" || field == "unsigned-integer") {
    field_ = Field::integer;
  } else if (field == "pattern" && !array_) {
    field_ = Field::pattern;
  } else if (field != "real" && field != "double") {
    refuse(3, array_ ? "real or integer" : "real, integer or pattern");
  }

  const std::string symmetry = keyword(words_[4]);
  if (symmetry == "symmetric" || symmetry == "hermitian") {
    symmetry_ = Symmetry::symmetric;
  } else if (symmetry == "skew-symmetric") {
    symmetry_ = Symmetry::skew;
  } else if (symmetry != "general") {
    refuse(4, "general, symmetric or skew-symmetric");
  }
}

void MarketFile::read_comment(std::string_view comment) {
  std::vector<std::string_view> words;
  split_words(comment, words);
  if (const auto amgx = read_amgx_options(words, limits_, lines_)) {
    amgx_ = *amgx;
    set_block({amgx_.block, "AMGX"});
    return;
  }
  if (!words.empty() && keyword(words[0]).empty()) words.erase(words.begin());
  if (words.size() < 2 || keyword(words[0]) != "istl_struct" || keyword(words[1]) != "blocked")
    return;
  if (words.size() != 4) lines_.fail("'ISTL_STRUCT blocked' needs a block's rows and columns");
  set_block({{parse_whole(words[2], 1, limits_.block_side, "the block height", lines_),
              parse_whole(words[3], 1, limits_.block_side, "the block width", lines_)},
             "ISTL_STRUCT"});
}

void MarketFile::set_block(const BlockComment& comment) {
  if (block_ && block_->shape != comment.shape) {
    lines_.fail(fmt::format("this {} comment contradicts an earlier one", comment.name));
  }
  block_ = comment;
}

void MarketFile::read_size() {
  if (!next_words()) lines_.fail("the file is truncated: it ends before the size line");
  size_line_ = lines_.line();
  require_words(
      1 + !vector_ + !array_,
      fmt::format("the size: rows{}{}", vector_ ? "" : ", columns", array_ ? "" : ", entries"));
  rows_ = parse_whole(words_[0], 0, limits_.dimension, "the number of rows", lines_);
  if (!vector_)
    columns_ = parse_whole(words_[1], 0, limits_.dimension, "the number of columns", lines_);
  if (symmetry_ != Symmetry::general && rows_ != columns_) {
    lines_.fail(fmt::format("a symmetric or skew-symmetric matrix must be square, not {} x {}",
                            rows_, columns_));
  }
  if (!array_) {
    declared_ = parse_whole(words_.back(), 0, limits_.entries, "the number of entries", lines_);
    return;
  }
  if (columns_ > 0 && rows_ > limits_.entries / columns_) {
    lines_.fail(fmt::format("a {} x {} array is past the limit of {} entries", rows_, columns_,
                            limits_.entries));
  }
  array_row_ = symmetry_ == Symmetry::skew ? 1 : 0;
  declared_ = symmetry_ == Symmetry::general ? rows_ * columns_
                                             : rows_ * (rows_ + 1) / 2 - array_row_ * rows_;
}

void MarketFile::refuse_emptiness() const {
  const std::int64_t most_filled =
      declared_ * (symmetry_ == Symmetry::general ? 1 : 2) + (amgx_.diagonal ? rows_ : 0);
  for (const auto& [count, name] : {std::pair(rows_, "rows"), std::pair(columns_, "columns")}) {
    if (count - most_filled <= limits_.empty_rows) continue;
    lines_.fail(
        fmt::format("{0} {1}, for an entry count of {2}, are past the limit of {3} empty {1}",
                    count, name, declared_, limits_.empty_rows));
  }
}

bool MarketFile::next_words() {
  while (const auto line = lines_.next()) {
    const std::size_t comment = line->find('%');
    if (comment != std::string_view::npos && size_line_ == 0) read_comment(line->substr(comment));
    split_words(line->substr(0, comment), words_);
    if (!words_.empty()) return true;
  }
  return false;
}

void MarketFile::require_words(std::size_t count, std::string_view names) const {
  if (words_.size() == count) return;
  // A word that is no number, such as "1,2,3.5", says more about the cause than the count does.
  for (const std::string_view word : words_) parse_real(word, lines_);
  lines_.fail(fmt::format("expected {} number{} ({}), but found {}{}", count, count == 1 ? "" : "s",
                          names, words_.size(),
                          words_.size() < count ? "; is the line truncated?" : ""));
}

std::vector<MarketEntry> MarketFile::read_entries() {
  while (!(amgx_.has_arrays() && found_ == declared_) && next_words())
    array_ ? read_array_line() : read_coordinate_line();
  if (found_ < declared_) {
    lines_.fail(fmt::format(
        "the file is truncated: it ends after {} of the {} entries that line {} declares", found_,
        declared_, size_line_));
  }
  refuse_mirrored_pairs();
  if (amgx_.has_arrays()) read_amgx_arrays();
  return std::move(entries_);
}

void MarketFile::read_amgx_arrays() {
  const auto [n_var, n_eqn] = amgx_.block;
  if (amgx_.diagonal && (rows_ % n_var != 0 || rows_ / n_var * n_eqn > columns_)) {
    fail_at_size_line(fmt::format("a diagonal of {}x{} blocks does not fit the size {} x {}", n_var,
                                  n_eqn, rows_, columns_));
  }
  std::vector<double> numbers;
  while (next_words()) {
    for (const std::string_view word : words_) numbers.push_back(parse_real(word, lines_));
  }
  AmgxArrays arrays = split_amgx_arrays(numbers, amgx_, rows_, columns_, lines_);
  for (std::int64_t k = 0; k < std::ssize(arrays.diagonal); ++k) {
    const std::int64_t row = k / n_eqn;
    entries_.push_back({static_cast<std::uint32_t>(row),
                        static_cast<std::uint32_t>(row / n_var * n_eqn + k % n_eqn),
                        arrays.diagonal[k]});
  }
  rhs_ = std::move(arrays.rhs);
}

double MarketFile::parse_value(std::string_view word) const {
  const double value = parse_real(word, lines_);
  if (field_ == Field::integer && value != std::trunc(value)) {
    lines_.fail(fmt::format("the banner says integer, but {} is not one", quote(word)));
  }
  return value;
}

void MarketFile::read_coordinate_line() {
  const bool pattern = field_ == Field::pattern;
  constexpr std::string_view names[2][2] = {{"row, column, value", "row, column"},
                                            {"row, value", "row"}};
  require_words(1 + !vector_ + !pattern, names[vector_][pattern]);
  require_room();
  const auto from_one = [&](std::string_view word, std::int64_t count, std::string_view what) {
    const std::int64_t base = amgx_.index_base;
    return parse_whole(word, base, count - 1 + base, what, lines_) - base + 1;
  };
  const std::int64_t row = from_one(words_[0], rows_, "the row index");
  const std::int64_t column = vector_ ? 1 : from_one(words_[1], columns_, "the column index");
  add(row - 1, column - 1, pattern ? 1 : parse_value(words_.back()));
  if (symmetry_ != Symmetry::general && row != column) {
    placements_.push_back(
        {static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(column), lines_.line()});
  }
}

void MarketFile::read_array_line() {
  // Values laid out like a table would silently give the transpose.
  if (rows_ > 1 && columns_ > 1)
    require_words(1, "an array lists one value a line, column by column");
  for (const std::string_view word : words_) {
    const double value = parse_value(word);
    require_room();
    add(array_row_, array_column_, value);
    if (++array_row_ < rows_) continue;
    ++array_column_;
    array_row_ = symmetry_ == Symmetry::general ? 0 : array_column_ + (symmetry_ == Symmetry::skew);
  }
}

void MarketFile::require_room() const {
  if (found_ == declared_) {
    lines_.fail(
        fmt::format("more entries than the {} that line {} declares", declared_, size_line_));
  }
}

void MarketFile::add(std::int64_t row, std::int64_t column, double value) {
  const auto i = static_cast<std::uint32_t>(row);
  const auto j = static_cast<std::uint32_t>(column);
  if (symmetry_ == Symmetry::skew && i == j && value != 0) {
    lines_.fail("a skew-symmetric matrix has only zeros on its diagonal");
  }
  ++found_;
  entries_.push_back({i, j, value});
  if (symmetry_ != Symmetry::general && i != j) {
    entries_.push_back({j, i, symmetry_ == Symmetry::skew ? -value : value});
  }
}

void MarketFile::refuse_mirrored_pairs() {
  const auto below = [](const Placement& p) { return p.row > p.column; };
  if (std::ranges::all_of(placements_, below) || std::ranges::none_of(placements_, below)) return;
  std::ranges::sort(placements_, {}, [](const Placement& p) {
    return std::tuple(std::min(p.row, p.column), std::max(p.row, p.column), p.line);
  });
  const auto first =
      std::ranges::adjacent_find(placements_, [](const Placement& a, const Placement& b) {
        return a.row == b.column && a.column == b.row;
      });
  if (first == placements_.end()) return;
  lines_.fail_at(
      first[1].line,
      fmt::format("entry ({}, {}) mirrors that of line {}, but a symmetric file stores only "
                  "one of the two; if it holds both triangles, declare it general",
                  first[1].row, first[1].column, first->line));
}

}  // namespace warpcheck::formats
