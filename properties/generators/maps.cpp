#include "generators/maps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "model/text.hpp"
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

/// "1, 3 to 130".
std::string name_sizes(const std::map<int64_t, bool>& failed_by_size, bool failed) {
  auto runs = runs_of(failed_by_size, [&](bool each) { return each == failed; }, " to ");
  constexpr std::size_t most_runs = 14;
  if (runs.size() > most_runs) {
    runs.resize(most_runs);
    runs.emplace_back("and more");
  }
  return join(runs, ", ");
}

}  // namespace

std::string describe_size_map(const std::vector<Sample>& samples, const std::string& dimension,
                              const std::string& name) {
  std::map<int64_t, bool> failed_by_size;
  for (const auto& [recipe, failed] : samples) failed_by_size[recipe.get(dimension, 0)] |= failed;
  const std::string passing = name_sizes(failed_by_size, false);
  return fmt::format("sizes: fails at {} = {}{}", name, name_sizes(failed_by_size, true),
                     passing.empty() ? "" : "; passes at " + passing);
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
