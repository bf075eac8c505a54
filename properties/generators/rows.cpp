#include "generators/rows.hpp"

#include <algorithm>

#include "generators/recipes.hpp"
#include "generators/values.hpp"

namespace warpcheck::by_rows {
namespace {

struct Sizes {
  int64_t n_var;
  int64_t n_eqn;
  int64_t rows;
  int64_t length;
};

Sizes sizes_of(const Contract& contract, const Recipe& recipe) {
  const int64_t n_var = recipe.get("n_var", usual_block_size(contract));
  Sizes sizes{n_var, contract.has("square_blocks") ? n_var : recipe.get("n_eqn", n_var),
              recipe.get("rows", 5), recipe.get("length", 2)};
  const int64_t most_blocks = recipe.get("most_work", Range::unlimited) / (n_var * sizes.n_eqn);
  sizes.length = std::min(sizes.length, std::max<int64_t>(2, most_blocks / 3));
  sizes.rows = std::min(sizes.rows, std::max<int64_t>(3, most_blocks / (sizes.length + 1)));
  if (sizes.rows > 0) sizes.rows = contract.nonzero_limit("sizes").clamp(sizes.rows);
  return sizes;
}

Indices row_lengths(const Recipe& recipe, int64_t rows, int64_t length, Random& random) {
  const int64_t pattern = recipe.get("pattern", uniform);
  if (pattern == every_length || pattern == edge_lengths) {
    Indices lengths = pattern == every_length ? boundary_counts(0, length) : Indices{};
    for (int64_t power = 8; pattern == edge_lengths && power < length; power *= 2) {
      lengths.insert(lengths.end(), {power - 1, power, power + 1});
    }
    std::erase_if(lengths, [&](int64_t each) { return each > length; });
    if (const int64_t rest = recipe.get("short_length", 0))
      lengths.insert(lengths.end(), rows, rest);
    random.shuffle(lengths.begin(), lengths.end());
    return lengths;
  }
  Indices lengths(rows, length);
  if (rows == 0) return lengths;
  for (int64_t& each : lengths) {
    if (pattern == uneven) each = random.integer(0, 2 * length);
    if (pattern == mostly_empty && !random.one_in(5)) each = 0;
    if (pattern == nearly_empty && &each != &lengths.back() && !random.one_in(64)) each = 0;
    if (pattern == one_long || pattern == long_last)
      each = recipe.get("short_length", random.integer(0, 2));
  }
  if (pattern == long_last) {
    lengths[std::max<int64_t>(rows - 2, 0)] = length - length / 128;
    lengths.back() = length;
  }
  if (pattern == one_long) lengths[random.integer(0, rows - 1)] = length;
  const int64_t run = std::max<int64_t>(rows - 8, 0) / 3;
  for (int64_t row = 0; pattern == empty_runs && row < rows; ++row) {
    if (row % (run + 4) < run) lengths[row] = 0;
  }
  if (pattern == empty_first) lengths.front() = 0;
  if (pattern == empty_middle) lengths[rows / 2] = 0;
  if (pattern == empty_last) lengths.back() = 0;
  return lengths;
}

/// Settles the number of columns, and fits the lengths to it and to the contract.
int64_t column_count(const Contract& contract, const Recipe& recipe, Indices& lengths) {
  const Range allowed = contract.limit("row_lengths");
  const Range rows = contract.nonzero_limit("sizes");
  if (!lengths.empty()) lengths.resize(rows.clamp(std::ssize(lengths)), 1);
  const int64_t longest = lengths.empty() ? 0 : allowed.clamp(std::ranges::max(lengths));
  const int64_t halo = recipe.get("halo", 0);

  int64_t columns = std::max<int64_t>(std::ssize(lengths) + halo, 1);
  // With room to spare, so that a block's column is not just its place in the row.
  if (longest > columns && halo >= 0) columns = longest + 2;
  if (contract.has("square_matrices")) {
    columns = lengths.empty() ? 0 : rows.clamp(std::max(std::ssize(lengths), longest));
    lengths.resize(columns, 1);
  }
  columns = recipe.get("columns", columns);
  for (int64_t& length : lengths) length = std::min(allowed.clamp(length), columns);
  return columns;
}

/// Each row takes one column from each of `length` equal ranges. The last column is used.
void draw_pattern(BlockMatrix& a, const Indices& lengths, bool band, Random& random) {
  a.row_ptr = {0};
  a.col_ind.clear();
  for (int64_t row = 0; row < std::ssize(lengths); ++row) {
    const int64_t length = lengths[row];
    const int64_t band_start = Range{0, a.block_cols - length}.clamp(row - length / 2);
    for (int64_t k = 0; k < length; ++k) {
      a.col_ind.push_back(
          band ? band_start + k
               : random.integer(k * a.block_cols / length, (k + 1) * a.block_cols / length - 1));
    }
    a.row_ptr.push_back(a.blocks());
  }
  if (a.blocks() > 0) a.col_ind.back() = a.block_cols - 1;
}

}  // namespace

std::vector<Dimension> dimensions(const Contract& contract) {
  return {
      {"rows", {1, 2, 5, 35}, Range{1, 600}},
      {"length", {1, 2, 3, 7}, Range{0, 80}},
      {"pattern",
       {uniform, uneven, empty_first, empty_middle, empty_last, mostly_empty, one_long, banded}},
      data_dimension(),
      {"halo", contract.has("tall_matrices") ? Indices{0, 1, 9, -3} : Indices{0, 1, 9},
       Range{0, 300}}};
}

BlockMatrix draw(const Contract& contract, const Recipe& recipe, Random& random) {
  const Sizes sizes = sizes_of(contract, recipe);
  Indices lengths = row_lengths(recipe, sizes.rows, sizes.length, random);
  BlockMatrix a{column_count(contract, recipe, lengths)};
  const int64_t longest = lengths.empty() ? 0 : std::ranges::max(lengths);
  const int64_t margin = std::min(recipe.get("margin", 0), (a.block_cols - longest) / 2);
  a.block_cols -= 2 * margin;
  draw_pattern(a, lengths, recipe.get("pattern", uniform) == banded, random);
  a.block_cols += 2 * margin;
  for (int64_t& column : a.col_ind) column += margin;
  for (int64_t row = 0; recipe.get("pattern", uniform) == first_column && row < a.block_rows();
       ++row) {
    if (lengths[row] > 0) a.col_ind[a.row_ptr[row]] = 0;
  }
  return a;
}

void redraw(BlockMatrix& a, const Contract& contract, Random& random) {
  if (a.block_rows() == 0) return;
  Indices lengths(a.block_rows());
  std::transform(a.row_ptr.begin() + 1, a.row_ptr.end(), a.row_ptr.begin(), lengths.begin(),
                 std::minus());
  const Range allowed = contract.limit("row_lengths");
  for (int64_t move = 0; move < 2 * a.block_rows(); ++move) {
    int64_t& from = lengths[random.integer(0, a.block_rows() - 1)];
    int64_t& to = lengths[random.integer(0, a.block_rows() - 1)];
    if (from <= allowed.lo || to >= std::min(allowed.hi, a.block_cols)) continue;
    --from;
    ++to;
  }
  draw_pattern(a, lengths, false, random);
}

int64_t work(const Contract& contract, const Recipe& recipe) {
  const auto [n_var, n_eqn, rows, length] = sizes_of(contract, recipe);
  const int64_t pattern = recipe.get("pattern", uniform);
  const int64_t blocks = pattern == every_length                        ? length * length / 2
                         : pattern == edge_lengths                      ? 6 * length
                         : pattern == long_last                         ? rows + 2 * length
                         : pattern == one_long || pattern == empty_runs ? rows + length
                                                                        : rows * length;
  // A matrix with no block at all is a poor first example of a fault that every matrix shows.
  return std::max<int64_t>(blocks, length == 0 || rows == 0 ? 8 : 0) * n_var * n_eqn +
         rows * n_var + recipe.get("halo", 0) / 8 * n_eqn;
}

}  // namespace warpcheck::by_rows
