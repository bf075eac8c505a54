#include "patterns.hpp"

#include <algorithm>
#include <cstdlib>
#include <random>

namespace warpcheck::bench {
namespace {

void add_row(HostPattern& pattern, std::vector<int>& columns) {
  std::ranges::sort(columns);
  const auto distinct_end = std::unique(columns.begin(), columns.end());
  pattern.col_ind.insert(pattern.col_ind.end(), columns.begin(), distinct_end);
  pattern.row_ptr.push_back(static_cast<int>(pattern.col_ind.size()));
  columns.clear();
}

void add_neighbours(int row, int edge, int points, std::vector<int>& columns) {
  const auto inside = [edge](int coordinate) { return coordinate >= 0 && coordinate < edge; };
  const int x = row % edge;
  const int y = row / edge % edge;
  const int z = row / edge / edge;
  for (int dz = -1; dz <= 1; ++dz) {
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx) {
        const bool in_stencil = points == 27 || std::abs(dx) + std::abs(dy) + std::abs(dz) <= 1;
        if (in_stencil && inside(x + dx) && inside(y + dy) && inside(z + dz)) {
          columns.push_back(row + (dz * edge + dy) * edge + dx);
        }
      }
    }
  }
}

}  // namespace

HostPattern stencil(int edge, int points) {
  HostPattern pattern;
  std::vector<int> columns;
  for (int row = 0; row < edge * edge * edge; ++row) {
    add_neighbours(row, edge, points, columns);
    add_row(pattern, columns);
  }
  return pattern;
}

HostPattern irregular_mesh(int rows) {
  constexpr int reach = 20'000;
  std::mt19937 random(1);
  HostPattern pattern;
  std::vector<int> columns;
  for (int row = 0; row < rows; ++row) {
    const int first = std::max(row - reach, 0);
    const int choices = std::min(row + reach + 1, rows) - first;
    const std::size_t length = 5 + random() % 26;
    columns.push_back(row);
    while (columns.size() < length) {
      const int column = first + static_cast<int>(random() % choices);
      if (std::ranges::find(columns, column) == columns.end()) columns.push_back(column);
    }
    add_row(pattern, columns);
  }
  return pattern;
}

HostPattern stencil_with_long_rows(int edge) {
  const int rows = edge * edge * edge;
  const int spacing = rows / 8;
  HostPattern pattern;
  std::vector<int> columns;
  for (int row = 0; row < rows; ++row) {
    add_neighbours(row, edge, 7, columns);
    if (row % spacing == spacing / 2) {
      for (int column = 0; column < rows; column += 4) columns.push_back(column);
    }
    add_row(pattern, columns);
  }
  return pattern;
}

HostPattern diagonal(int rows) {
  HostPattern pattern;
  for (int row = 0; row < rows; ++row) {
    pattern.col_ind.push_back(row);
    pattern.row_ptr.push_back(row + 1);
  }
  return pattern;
}

std::string Pattern::case_name(const char* precision, int n_var, int n_eqn) const {
  std::string result = precision;
  result.append("-").append(std::to_string(n_var)).append("x").append(std::to_string(n_eqn));
  return name_.empty() ? result : result.append("-").append(name_);
}

kernels::BlockPattern Pattern::with_blocks(int n_var, int n_eqn, kernels::BlockLayout layout) {
  if (row_ptr_.empty()) {
    const HostPattern made = make_();
    row_ptr_ = kernels::DeviceVector<int>(made.row_ptr);
    col_ind_ = kernels::DeviceVector<int>(made.col_ind);
  }
  const auto rows = static_cast<std::int64_t>(row_ptr_.size()) - 1;
  const auto blocks = static_cast<std::int64_t>(col_ind_.size());
  return kernels::BlockPattern::from_device({rows, rows, blocks, n_var, n_eqn, layout},
                                            row_ptr_.data(), col_ind_.data());
}

}  // namespace warpcheck::bench
