#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/amgx_parts.hpp"
#include "formats/line_reader.hpp"
#include "formats/matrix_market.hpp"

namespace warpcheck::formats {

/// Zero-based.
struct MarketEntry {
  std::uint32_t row;
  std::uint32_t column;
  double value;
};

/// A comment that gives the shape of the blocks.
struct BlockComment {
  BlockShape shape;
  std::string_view name;
};

/// A Matrix Market file, read in two steps so that its size can be refused before its entries are
/// read. Throws InputError.
class MarketFile {
 public:
  /// Reads up to and including the size line.
  MarketFile(const std::filesystem::path& file, const MatrixLimits& limits);

  std::int64_t rows() const { return rows_; }
  std::int64_t columns() const { return columns_; }
  bool is_array() const { return array_; }
  const std::optional<BlockComment>& block() const { return block_; }
  bool has_rhs() const { return amgx_.rhs; }

  /// The rest of the file, with the half that symmetry implies, and duplicates not yet summed.
  std::vector<MarketEntry> read_entries();
  /// That of an AMGX system, once the entries are read.
  const std::optional<std::vector<double>>& rhs() const { return rhs_; }

  [[noreturn]] void fail_at_size_line(std::string_view cause) const {
    lines_.fail_at(size_line_, cause);
  }

 private:
  enum class Field : std::uint8_t { real, integer, pattern };
  enum class Symmetry : std::uint8_t { general, symmetric, skew };

  /// Where a symmetric file stores an entry off the diagonal.
  struct Placement {
    std::uint32_t row;
    std::uint32_t column;
    std::int64_t line;
  };

  void read_banner();
  void read_comment(std::string_view comment);
  void set_block(const BlockComment& comment);
  void read_size();
  void refuse_emptiness() const;
  /// Puts the next line that is not blank or a comment in words_. False at the end of the file.
  bool next_words();
  void require_words(std::size_t count, std::string_view names) const;
  double parse_value(std::string_view word) const;
  void read_coordinate_line();
  void read_array_line();
  void read_amgx_arrays();
  void add(std::int64_t row, std::int64_t column, double value);
  void require_room() const;
  void refuse_mirrored_pairs();

  LineReader lines_;
  MatrixLimits limits_;
  std::vector<std::string_view> words_;

  bool vector_ = false;  ///< The banner says "vector", so lines have no column.
  bool array_ = false;
  Field field_ = Field::real;
  Symmetry symmetry_ = Symmetry::general;
  std::optional<BlockComment> block_;
  AmgxOptions amgx_;
  std::int64_t size_line_ = 0;
  std::int64_t rows_ = 0;
  std::int64_t columns_ = 1;
  std::int64_t declared_ = 0;

  std::int64_t found_ = 0;
  std::int64_t array_row_ = 0;
  std::int64_t array_column_ = 0;
  std::vector<MarketEntry> entries_;
  std::vector<Placement> placements_;
  std::optional<std::vector<double>> rhs_;
};

}  // namespace warpcheck::formats
