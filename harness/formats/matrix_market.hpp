#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include <warpcheck/reference/block_matrix.hpp>

namespace warpcheck::formats {

struct BlockShape {
  std::int64_t n_var = 1;
  std::int64_t n_eqn = 1;

  bool operator==(const BlockShape&) const = default;
};

/// A file past one of these is refused before memory is set aside for it.
struct MatrixLimits {
  std::int64_t dimension = 100'000'000;  ///< Rows, and likewise columns. At most 2^32.
  std::int64_t entries = 2'000'000'000;  ///< In the file, and again once blocks are filled up.
  std::int64_t block_side = 256;
  /// Rows, and likewise columns, beyond those that the entries could fill. A check takes hundreds
  /// of bytes for each, so without this limit three lines could ask for all of a machine's memory.
  std::int64_t empty_rows = 10'000'000;
};

struct LinearSystem {
  reference::BlockMatrix matrix;
  std::optional<std::vector<double>> rhs;
};

/// Reads a Matrix Market file as blocks with ascending columns, and the right-hand side if AMGX
/// wrote one there. The shape is `block`, else that of the file's comment, else 1x1. The zeros that
/// a coordinate file stores stay in the pattern; those of an array file do not. Throws InputError.
LinearSystem read_system(const std::filesystem::path& file, std::optional<BlockShape> block,
                         const MatrixLimits& limits = {});

inline reference::BlockMatrix read_matrix(const std::filesystem::path& file,
                                          std::optional<BlockShape> block,
                                          const MatrixLimits& limits = {}) {
  return read_system(file, block, limits).matrix;
}

/// Reads a Matrix Market file of one column or one row, or the right-hand side of an AMGX system.
/// Throws InputError.
std::vector<double> read_vector(const std::filesystem::path& file, const MatrixLimits& limits = {});

/// Write files that the readers give back exactly, unless they hold NaN or an infinity, which the
/// readers refuse. Throw InputError if the file cannot be written.
void write_matrix(const std::filesystem::path& file, const reference::BlockMatrix& matrix);
void write_vector(const std::filesystem::path& file, const std::vector<double>& vector);

}  // namespace warpcheck::formats
