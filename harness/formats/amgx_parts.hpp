// What AMGX adds to a Matrix Market file: a comment with options, and arrays after the entries.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "formats/line_reader.hpp"
#include "formats/matrix_market.hpp"

namespace warpcheck::formats {

struct AmgxOptions {
  BlockShape block;
  std::int64_t index_base = 1;
  /// The arrays that follow the entries, in their order.
  bool diagonal = false;
  bool rhs = false;
  bool solution = false;

  bool has_arrays() const { return diagonal || rhs || solution; }
};

struct AmgxArrays {
  /// The diagonal blocks, each row-major. They are not among the entries.
  std::vector<double> diagonal;
  std::optional<std::vector<double>> rhs;
};

/// Empty unless the words are those of a comment such as "%%AMGX 3 3 diagonal rhs".
std::optional<AmgxOptions> read_amgx_options(std::span<const std::string_view> words,
                                             const MatrixLimits& limits, const LineReader& lines);

/// Divides all the numbers that follow the entries. Fails unless there are as many as are promised.
AmgxArrays split_amgx_arrays(std::span<const double> numbers, const AmgxOptions& options,
                             std::int64_t rows, std::int64_t columns, const LineReader& lines);

}  // namespace warpcheck::formats
