#include "generators/block_recipes.hpp"

#include <fmt/core.h>

#include <utility>

#include "generators/matrix_edits.hpp"
#include "text/join.hpp"

namespace warpcheck {
namespace {

using Shape = std::pair<int64_t, int64_t>;

struct ShapeRecord {
  std::set<int64_t> tried;
  std::set<int64_t> failed;
  bool failed_otherwise = false;
};

/// Empty if the shape passes, or has no row lengths to tell of.
std::string failing_lengths(const ShapeRecord& record) {
  if (record.failed.empty()) return {};
  const auto from = record.tried.find(*record.failed.begin());
  return std::distance(from, record.tried.end()) == std::ssize(record.failed)
             ? fmt::format("from {}", *from)
             : fmt::format("at {}", join(record.failed, " "));
}

std::string name_shapes(const std::vector<Shape>& shapes, std::size_t all, std::size_t rectangles) {
  constexpr std::size_t most_named = 12;
  if (shapes.size() == all && all > 1) return "all";
  std::vector<std::string> names;
  std::vector<std::string> oblong;
  for (const auto& [n_var, n_eqn] : shapes) {
    if (n_var == n_eqn) names.push_back(std::to_string(n_var));
    if (n_var != n_eqn) oblong.push_back(fmt::format("{}x{}", n_var, n_eqn));
  }
  if (oblong.size() == rectangles && rectangles > 2) {
    oblong = {names.empty() ? "all rectangles" : "and all rectangles"};
  } else if (oblong.size() > most_named) {
    const std::string more = fmt::format("and {} more rectangles", oblong.size() - most_named);
    oblong.resize(most_named);
    oblong.push_back(more);
  }
  names.insert(names.end(), oblong.begin(), oblong.end());
  return join(names, " ");
}

}  // namespace

Dimension block_size_dimension(const std::string& name, const Contract& contract) {
  const Indices sizes = contract.block_sizes();
  Dimension dimension{.name = name, .bounded = true};
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (i < 8 || i == sizes.size() / 3 || i + 1 == sizes.size())
      dimension.values.push_back(sizes[i]);
  }
  if (contract.listed_block_sizes.empty()) dimension.wide = contract.limit("block_sizes");
  return dimension;
}

int64_t usual_block_size(const Contract& contract) {
  return std::ranges::min(contract.block_sizes(), {},
                          [](int64_t size) { return std::abs(size - 3); });
}

std::vector<Recipe> with_smaller_squares(const Contract& contract, const Recipe& recipe,
                                         const Extents& failing) {
  std::vector<Recipe> recipes;
  for (const int64_t size : contract.block_sizes()) {
    if (size * size >= failing.n_var * failing.n_eqn) break;
    Recipe& smaller = recipes.emplace_back(recipe);
    smaller.values["n_var"] = smaller.values["n_eqn"] = size;
  }
  return recipes;
}

std::vector<Recipe> long_grids(const Contract& contract, int64_t row_length) {
  constexpr int64_t past_16_bits = (1 << 16) + 1;
  constexpr int64_t past_20_bits = (1 << 20) + 1;
  constexpr int64_t most_elements = 5'500'000;
  const auto fits = [&](int64_t size, int64_t rows) {
    return rows >= past_16_bits && contract.admits("sizes", rows) &&
           rows * size * (row_length * size + 1) <= most_elements;
  };
  std::vector<Recipe> recipes;
  const auto add = [&](int64_t size, int64_t rows) {
    recipes.push_back({{{"n_var", size}, {"rows", rows}}, Recipe::Use::giant});
  };
  Indices sizes = contract.block_sizes();
  sizes.resize(std::min<std::size_t>(sizes.size(), 8));
  for (const int64_t size : sizes) {
    // Where that many block rows are too much, that many scalar rows.
    const int64_t most = std::min(past_20_bits, contract.limit("sizes").hi);
    const Indices wanted = size == sizes[0] ? Indices{most, past_20_bits / size + 1, past_16_bits}
                                            : Indices{past_16_bits};
    const auto rows = std::ranges::find_if(wanted, [&](int64_t each) { return fits(size, each); });
    if (rows != wanted.end()) add(size, *rows);
  }
  return recipes;
}

std::vector<Dimension> layout_dimensions(const Contract& contract) {
  const bool unsorted =
      contract.has("unsorted_columns") || contract.has("may_refuse_unsorted_columns");
  return {layout_option("one_based", contract.choices("one_based", "any_index_base")),
          layout_option("column_major", contract.choices("column_major_blocks", "any_block_order")),
          layout_option("unsorted", unsorted ? Indices{0, 1} : Indices{0})};
}

BlockLayout lay_out(BlockMatrix& a, const Recipe& recipe, Random& random) {
  if (recipe.get("unsorted", 0) != 0) shuffle_columns(a, random);
  return {recipe.get("one_based", 0) != 0, recipe.get("column_major", 0) != 0,
          recipe.get("leading_rows", 0), recipe.get("leading_row_length", 0)};
}

bool has_unsorted_columns(const BlockMatrix& a) {
  for (int64_t row = 0; row < a.block_rows(); ++row) {
    if (!std::ranges::is_sorted(columns_of(a, row))) return true;
  }
  return false;
}

std::string describe_block_map(const std::vector<Sample>& samples, const std::string& otherwise) {
  std::map<Shape, ShapeRecord> records;
  for (const auto& [recipe, failed] : samples) {
    const int64_t n_var = recipe.get("n_var", 0);
    ShapeRecord& record = records[{n_var, recipe.get("n_eqn", n_var)}];
    const int64_t length = recipe.get("map_length", -1);
    if (length >= 0) record.tried.insert(length);
    if (length >= 0 && failed) record.failed.insert(length);
    if (length < 0 && failed) record.failed_otherwise = true;
  }

  std::vector<Shape> passing;
  std::vector<std::pair<std::string, std::vector<Shape>>> failing;
  std::size_t rectangles = 0;
  for (const auto& [shape, record] : records) {
    rectangles += shape.first != shape.second ? 1 : 0;
    if (record.failed.empty() && !record.failed_otherwise) {
      passing.push_back(shape);
      continue;
    }
    const std::string how = record.failed.empty() ? otherwise : failing_lengths(record);
    auto group = std::ranges::find(failing, how, [](const auto& entry) { return entry.first; });
    if (group == failing.end()) group = failing.insert(group, {how, {}});
    group->second.push_back(shape);
  }

  std::string text = "block sizes: ";
  const auto named = [&](const auto& shapes) {
    return name_shapes(shapes, records.size(), rectangles);
  };
  if (!passing.empty()) text += named(passing) + (passing.size() == 1 ? " passes; " : " pass; ");
  bool unit_said = false;
  for (const auto& [how, shapes] : failing) {
    const bool first = &how == &failing.front().first;
    text += (first ? "" : ", ") + named(shapes);
    if (first) text += shapes.size() == 1 ? " fails" : " fail";
    if (!how.empty()) text += " " + how;
    if (how == otherwise || std::exchange(unit_said, true)) continue;
    text += how == "from 1" || how == "at 1" ? " block a row" : " blocks a row";
  }
  return text;
}

}  // namespace warpcheck
