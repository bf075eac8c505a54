// A libFuzzer target: any bytes are refused with InputError, or give data that survive being
// written and read again. ci/nightly.d/fuzz-matrix-market.sh builds and runs it.

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <string>

#include "formats/input_error.hpp"
#include "formats/matrix_market.hpp"

namespace {

using namespace warpcheck::formats;

/// Small enough that a legitimate size line cannot slow the search down.
constexpr MatrixLimits limits{.dimension = 1000, .entries = 10'000, .block_side = 32};

void require(bool condition) {
  if (!condition) std::abort();
}

/// The name of a file in memory, which now holds just these bytes.
std::string file_with(const std::uint8_t* data, std::size_t size) {
  static const int descriptor = memfd_create("input", 0);
  require(ftruncate(descriptor, 0) == 0);
  require(pwrite(descriptor, data, size, 0) == static_cast<ssize_t>(size));
  return "/proc/self/fd/" + std::to_string(descriptor);
}

template <class Read>
auto unless_refused(const Read& read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const warpcheck::InputError&) {
    return std::nullopt;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string file = file_with(data, size);
  if (const auto matrix = unless_refused([&] { return read_matrix(file, std::nullopt, limits); })) {
    write_matrix(file, *matrix);
    const auto again = read_matrix(file, std::nullopt, limits);
    require(again.block_cols == matrix->block_cols && again.n_var == matrix->n_var &&
            again.row_ptr == matrix->row_ptr && again.col_ind == matrix->col_ind &&
            again.values == matrix->values);
    file = file_with(data, size);
  }
  if (const auto vector = unless_refused([&] { return read_vector(file, limits); })) {
    write_vector(file, *vector);
    require(read_vector(file, limits) == *vector);
  }
  return 0;
}
