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
};

/// Reads a Matrix Market file as blocks with ascending columns. The shape is `block`, else that of
/// the file's ISTL_STRUCT comment, else 1x1. Stored zeros stay in the pattern. Throws InputError.
reference::BlockMatrix read_matrix(const std::filesystem::path& file,
                                   std::optional<BlockShape> block);

/// Reads a Matrix Market file of one column or one row. Throws InputError.
std::vector<double> read_vector(const std::filesystem::path& file);

/// Write files that the readers give back exactly.
void write_matrix(const std::filesystem::path& file, const reference::BlockMatrix& matrix);
void write_vector(const std::filesystem::path& file, const std::vector<double>& vector);

}  // namespace warpcheck::formats
