#include "generators/stored_matrix.hpp"

#include <fmt/core.h>

#include <numeric>

#include "model/text.hpp"

namespace warpcheck {
namespace {

int64_t largest_index(Scalar type) {
  return type == Scalar::i32   ? std::numeric_limits<std::int32_t>::max()
         : type == Scalar::u32 ? std::numeric_limits<std::uint32_t>::max()
                               : Range::unlimited;
}

void add_filler(Arguments& arguments, const BlockMatrix& a, const BlockLayout& layout,
                const Contract& contract) {
  const bool identity = layout.leading_row_length == 0;
  Indices columns(identity ? 1 : layout.leading_row_length);
  std::iota(columns.begin(), columns.end(), layout.one_based ? 1 : 0);
  Vector block(a.block_area());
  for (int64_t i = 0; identity && i < a.n_var; ++i) block[i * a.n_eqn + i] = 1;

  arguments.find("row_ptr")->filler = {pack(contract.index, Indices{columns[0]}),
                                       layout.leading_rows, std::ssize(columns)};
  arguments.find("col_ind")->filler = {pack(contract.index, columns), layout.leading_rows,
                                       identity ? 1 : 0};
  arguments.find("values")->filler = {pack(contract.value, block), layout.leading_blocks()};
}

void read_pattern(FieldReader& fields, BlockMatrix& a, int64_t base, bool square) {
  a.row_ptr = fields.integers("row_ptr");
  a.col_ind = fields.integers("col_ind");
  if (a.row_ptr.empty() || a.row_ptr[0] != base) {
    fields.fail("row_ptr", fmt::format("must begin with {}, the index base", base));
  }
  if (!std::ranges::is_sorted(a.row_ptr)) fields.fail("row_ptr", "must never fall");
  for (int64_t& offset : a.row_ptr) offset -= base;
  if (a.row_ptr.back() != a.blocks()) {
    fields.fail("row_ptr", fmt::format("counts {}, but col_ind has {}",
                                       counted(a.row_ptr.back(), "block"), a.blocks()));
  }

  const Range columns{0, FieldReader::most_elements / a.n_eqn};
  int64_t used = a.block_rows();
  for (const int64_t column : a.col_ind) {
    if (column < columns.hi) used = std::max(used, std::max(column, base) - base + 1);
  }
  a.block_cols = square ? a.block_rows() : fields.integer("block_cols", columns, used);
  for (int64_t& column : a.col_ind) {
    if (!Range{base, base + a.block_cols - 1}.contains(column)) {
      fields.fail("col_ind", fmt::format("has {}, outside the {} counted from {}", column,
                                         counted(a.block_cols, "block column"), base));
    }
    column -= base;
  }
  for (int64_t row = 0; row < a.block_rows(); ++row) {
    const auto stored = columns_of(a, row);
    if (std::set(stored.begin(), stored.end()).size() != stored.size()) {
      fields.fail("col_ind", fmt::format("names a column twice in block row {}", row));
    }
  }
}

}  // namespace

void fit(BlockMatrix& a, BlockLayout& layout, const Contract& contract) {
  contract.round(a.values);
  layout.one_based = contract.choose("one_based", "any_index_base", layout.one_based);
  layout.column_major =
      contract.choose("column_major_blocks", "any_block_order", layout.column_major);
}

Expectation expect_of(const BlockMatrix& a, const BlockLayout& layout, const Contract& contract) {
  const Indices sizes = contract.block_sizes();
  if (!std::ranges::binary_search(sizes, a.n_var) || !std::ranges::binary_search(sizes, a.n_eqn) ||
      (a.n_var != a.n_eqn && contract.has("square_blocks"))) {
    return Expectation::outside(fmt::format("it does not take {}x{} blocks", a.n_var, a.n_eqn));
  }
  const int64_t rows = a.block_rows() + layout.leading_rows;
  if (!contract.admits("sizes", rows)) {
    return Expectation::outside("it does not take " + counted(rows, "block row"));
  }
  if (a.blocks() + layout.leading_blocks() >= largest_index(contract.index)) {
    return Expectation::outside("its indices are too narrow for that many blocks");
  }
  const Range lengths = contract.limit("row_lengths");
  if (layout.leading_rows > 0 && !lengths.contains(layout.leading_blocks() / layout.leading_rows)) {
    return Expectation::outside("it does not take the filler's row length");
  }

  bool sorted = true;
  for (int64_t row = 0; row < a.block_rows(); ++row) {
    const auto columns = columns_of(a, row);
    if (!lengths.contains(std::ssize(columns))) {
      return Expectation::outside("it does not take a row of " +
                                  counted(std::ssize(columns), "block"));
    }
    sorted = sorted && std::ranges::is_sorted(columns);
  }
  if (sorted || contract.has("unsorted_columns")) return {};
  if (contract.has("may_refuse_unsorted_columns")) return {Expectation::Demand::result_or_refusal};
  return Expectation::outside("it does not say unsorted_columns()");
}

Arguments arguments_of(const BlockMatrix& a, const BlockLayout& layout, const Contract& contract) {
  const int64_t base = layout.one_based ? 1 : 0;
  const auto indices = [&](const char* name, const Indices& values, int64_t leading) {
    return Array{name, contract.index, Part::pattern, Role::input,
                 pack(contract.index, values, base + leading)};
  };
  Arguments arguments{.integers = {{"block_rows", a.block_rows() + layout.leading_rows},
                                   {"blocks", a.blocks() + layout.leading_blocks()},
                                   {"n_var", a.n_var},
                                   {"index_base", base},
                                   {"column_major", layout.column_major}}};
  arguments.arrays.push_back(indices("row_ptr", a.row_ptr, layout.leading_blocks()));
  arguments.arrays.push_back(indices("col_ind", a.col_ind, layout.leading_rows));
  arguments.arrays.push_back(
      input_array("values", Part::matrix, contract.value, stored_values(a, layout)));
  if (layout.leading_rows > 0) add_filler(arguments, a, layout, contract);
  return arguments;
}

std::vector<InvalidArgument> invalid_arguments_of(const BlockMatrix& a, const BlockLayout& layout) {
  const int64_t base = layout.one_based ? 1 : 0;
  std::vector<InvalidArgument> invalid_arguments = {
      {"block_rows", -1},
      {"n_var", 0},
      {"col_ind", base - 1, 0},
      {"col_ind", base + a.block_cols, a.blocks() - 1},
      {"row_ptr", base + a.blocks() + 1, a.block_rows()}};
  for (const int64_t row : {int64_t{1}, a.block_rows() - 2}) {
    if (0 < row && row < a.block_rows())
      invalid_arguments.push_back({"row_ptr", base + a.row_ptr[row + 1] + 1, row});
  }
  return invalid_arguments;
}

int64_t stored_index(const BlockMatrix& a, const BlockLayout& layout, int64_t index) {
  if (!layout.column_major) return index;
  const int64_t within = index % a.block_area();
  return index - within + within % a.n_eqn * a.n_var + within / a.n_eqn;
}

Vector stored_values(const BlockMatrix& a, const BlockLayout& layout) {
  Vector stored(a.values.size());
  for (int64_t i = 0; i < std::ssize(stored); ++i) stored[stored_index(a, layout, i)] = a.values[i];
  return stored;
}

std::string describe_pattern(const BlockMatrix& a, const BlockLayout& layout) {
  const int64_t base = layout.one_based ? 1 : 0;
  return fmt::format("{}{}x{} {}blocks, row_ptr = {}, col_ind = {}",
                     layout.leading_rows > 0
                         ? fmt::format("behind {} blocks of filler: ", layout.leading_blocks())
                         : "",
                     a.n_var, a.n_eqn, layout.column_major ? "column-major " : "",
                     list(a.row_ptr, base), list(a.col_ind, base));
}

void write_stored(FieldWriter& fields, const BlockMatrix& a, const BlockLayout& layout,
                  bool square) {
  const auto based = [&](Indices indices) {
    for (int64_t& index : indices) index += layout.one_based ? 1 : 0;
    return indices;
  };
  fields.integer("n_var", a.n_var);
  if (!square) fields.integer("n_eqn", a.n_eqn);
  if (!square) fields.integer("block_cols", a.block_cols);
  if (layout.one_based) fields.integer("index_base", 1);
  fields.flag("column_major", layout.column_major);
  if (layout.leading_rows > 0) fields.integer("leading_rows", layout.leading_rows);
  if (layout.leading_row_length > 0)
    fields.integer("leading_row_length", layout.leading_row_length);
  fields.integers("row_ptr", based(a.row_ptr));
  fields.integers("col_ind", based(a.col_ind));
  fields.reals("values", stored_values(a, layout));
}

void read_stored(FieldReader& fields, BlockMatrix& a, BlockLayout& layout, bool square) {
  constexpr Range block_sizes{1, 1024};
  a.n_var = fields.integer("n_var", block_sizes, 1);
  a.n_eqn = square ? a.n_var : fields.integer("n_eqn", block_sizes, a.n_var);
  layout.one_based = fields.integer("index_base", {0, 1}, 0) == 1;
  layout.column_major = fields.flag("column_major");
  layout.leading_rows = fields.integer("leading_rows", {0, int64_t{1} << 32}, 0);
  if (layout.leading_rows > 0 && !square) {
    layout.leading_row_length =
        fields.integer("leading_row_length", {1, std::min<int64_t>(layout.leading_rows, 1024)});
  }
  read_pattern(fields, a, layout.one_based ? 1 : 0, square);

  const Vector stored = fields.reals("values", a.blocks() * a.block_area());
  a.values.resize(stored.size());
  for (int64_t i = 0; i < std::ssize(stored); ++i) a.values[i] = stored[stored_index(a, layout, i)];
}

}  // namespace warpcheck
