#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <new>
#include <numeric>
#include <tuple>

#include "formats/input_error.hpp"
#include "formats/market_file.hpp"
#include "formats/matrix_market.hpp"

namespace warpcheck::formats {
namespace {

/// Sorts the entries by block row, in linear time, and within each by column and row. Duplicates
/// are ordered by value, so that their sum does not depend on the order of the file's lines.
void sort_entries(std::vector<MarketEntry>& entries, std::int64_t rows, std::uint32_t n_var) {
  std::vector<std::int64_t> next(rows / n_var + 1);
  for (const MarketEntry& entry : entries) ++next[entry.row / n_var + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<MarketEntry> sorted(entries.size());
  for (const MarketEntry& entry : entries) sorted[next[entry.row / n_var]++] = entry;
  std::int64_t first = 0;
  for (const std::int64_t end : next) {
    std::sort(sorted.begin() + first, sorted.begin() + end,
              [](const MarketEntry& a, const MarketEntry& b) {
                return std::tie(a.column, a.row, a.value) < std::tie(b.column, b.row, b.value);
              });
    first = end;
  }
  entries = std::move(sorted);
}

/// The file's entries in the order of sort_entries, with duplicates summed.
std::vector<MarketEntry> distinct_entries(MarketFile& market, std::uint32_t n_var) {
  std::vector<MarketEntry> entries = market.read_entries();
  sort_entries(entries, market.rows(), n_var);
  std::size_t kept = 0;
  for (const MarketEntry& entry : entries) {
    if (kept == 0 || entries[kept - 1].row != entry.row ||
        entries[kept - 1].column != entry.column) {
      entries[kept++] = entry;
      continue;
    }
    entries[kept - 1].value += entry.value;
    if (!std::isfinite(entries[kept - 1].value)) {
      market.fail_at_size_line(
          fmt::format("the sum of the entries at ({}, {}) is outside the range of double",
                      entry.row + 1, entry.column + 1));
    }
  }
  entries.resize(kept);
  return entries;
}

reference::BlockMatrix assemble(MarketFile& market, BlockShape shape, const MatrixLimits& limits) {
  const auto n_var = static_cast<std::uint32_t>(shape.n_var);
  const auto n_eqn = static_cast<std::uint32_t>(shape.n_eqn);
  std::vector<MarketEntry> entries = distinct_entries(market, n_var);
  if (market.is_array()) std::erase_if(entries, [](const MarketEntry& e) { return e.value == 0; });
  const auto starts_block = [&](std::size_t k) {
    return k == 0 || entries[k].column / n_eqn != entries[k - 1].column / n_eqn ||
           entries[k].row / n_var != entries[k - 1].row / n_var;
  };

  reference::BlockMatrix matrix{market.columns() / n_eqn, n_var, n_eqn};
  matrix.row_ptr.resize(market.rows() / n_var + 1);
  for (std::size_t k = 0; k < entries.size(); ++k) {
    matrix.row_ptr[entries[k].row / n_var + 1] += starts_block(k);
  }
  std::partial_sum(matrix.row_ptr.begin(), matrix.row_ptr.end(), matrix.row_ptr.begin());
  const std::int64_t blocks = matrix.row_ptr.back();
  if (blocks > limits.entries / matrix.block_area()) {
    market.fail_at_size_line(fmt::format("{} blocks of {}x{} are past the limit of {} entries",
                                         blocks, n_var, n_eqn, limits.entries));
  }

  matrix.col_ind.reserve(blocks);
  matrix.values.resize(blocks * matrix.block_area());
  for (std::size_t k = 0; k < entries.size(); ++k) {
    const auto [row, column, value] = entries[k];
    if (starts_block(k)) matrix.col_ind.push_back(column / n_eqn);
    matrix.values[((matrix.blocks() - 1) * n_var + row % n_var) * n_eqn + column % n_eqn] = value;
  }
  return matrix;
}

[[noreturn]] void fail_for_memory(const std::filesystem::path& file) {
  throw InputError(fmt::format("{}: there is not enough memory to read it", file.string()));
}

}  // namespace

LinearSystem read_system(const std::filesystem::path& file, std::optional<BlockShape> block,
                         const MatrixLimits& limits) try {
  MarketFile market(file, limits);
  const BlockComment comment = market.block().value_or(BlockComment{});
  const BlockShape shape = block.value_or(comment.shape);
  if (std::min(shape.n_var, shape.n_eqn) < 1 ||
      std::max(shape.n_var, shape.n_eqn) > limits.block_side) {
    throw InputError(
        fmt::format("{}: cannot read it as {}x{} blocks: the limits for a side are 1 to {}",
                    file.string(), shape.n_var, shape.n_eqn, limits.block_side));
  }
  if (market.rows() % shape.n_var != 0 || market.columns() % shape.n_eqn != 0) {
    market.fail_at_size_line(
        fmt::format("the block shape {}x{}{} does not divide the size {} x {}", shape.n_var,
                    shape.n_eqn, block ? "" : fmt::format(" of the {} comment", comment.name),
                    market.rows(), market.columns()));
  }
  return {assemble(market, shape, limits), market.rhs()};
} catch (const std::bad_alloc&) {
  fail_for_memory(file);
}

std::vector<double> read_vector(const std::filesystem::path& file, const MatrixLimits& limits) try {
  MarketFile market(file, limits);
  if (market.has_rhs()) {
    market.read_entries();
    return *market.rhs();
  }
  if (market.rows() != 1 && market.columns() != 1) {
    market.fail_at_size_line(
        fmt::format("a vector has one column or one row, but the size is {} x {}", market.rows(),
                    market.columns()));
  }
  const std::vector<MarketEntry> entries = distinct_entries(market, 1);
  std::vector<double> vector(market.rows() * market.columns());
  for (const auto [row, column, value] : entries) vector[row + column] = value;
  return vector;
} catch (const std::bad_alloc&) {
  fail_for_memory(file);
}

}  // namespace warpcheck::formats
