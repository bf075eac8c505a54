#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "formats/input_error.hpp"
#include "formats/matrix_market.hpp"

// fmt prints the fewest digits that give a double back exactly, in any locale.

namespace warpcheck::formats {
namespace {

void require_good(const std::ofstream& out, const std::filesystem::path& file) {
  if (!out)
    throw InputError(fmt::format("{}: cannot write: {}", file.string(), std::strerror(errno)));
}

}  // namespace

void write_matrix(const std::filesystem::path& file, const reference::BlockMatrix& matrix) {
  reference::require_consistent(matrix);
  std::ofstream out(file);
  require_good(out, file);
  out << "%%MatrixMarket matrix coordinate real general\n";
  if (matrix.block_area() > 1) {
    out << fmt::format("% ISTL_STRUCT blocked {} {}\n", matrix.n_var, matrix.n_eqn);
  }
  out << fmt::format("{} {} {}\n", matrix.block_rows() * matrix.n_var,
                     matrix.block_cols * matrix.n_eqn, matrix.values.size());
  auto value = matrix.values.begin();
  for (std::int64_t row = 0; row < matrix.block_rows(); ++row) {
    for (std::int64_t k = matrix.row_ptr[row]; k < matrix.row_ptr[row + 1]; ++k) {
      for (std::int64_t i = 1; i <= matrix.n_var; ++i) {
        for (std::int64_t j = 1; j <= matrix.n_eqn; ++j) {
          out << fmt::format("{} {} {}\n", row * matrix.n_var + i,
                             matrix.col_ind[k] * matrix.n_eqn + j, *value++);
        }
      }
    }
  }
  out.close();
  require_good(out, file);
}

void write_vector(const std::filesystem::path& file, const std::vector<double>& vector) {
  std::ofstream out(file);
  require_good(out, file);
  out << "%%MatrixMarket matrix array real general\n" << fmt::format("{} 1\n", vector.size());
  for (const double value : vector) out << fmt::format("{}\n", value);
  out.close();
  require_good(out, file);
}

}  // namespace warpcheck::formats
