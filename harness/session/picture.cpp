#include "session/picture.hpp"

#include <fmt/core.h>

#include <numeric>
#include <span>

#include "model/text.hpp"

namespace warpcheck {
namespace {

using reference::BlockMatrix;

/// Rows, and likewise columns. A block of 32 x 32 fits, and so do five of 8 x 8.
constexpr int64_t most_shown = 40;

/// A few blocks' rows from the start of the one before `focus`, unless all fit.
std::vector<int64_t> choose_rows(const BlockMatrix& a, int64_t focus) {
  const int64_t height = a.block_rows() * a.n_var;
  const int64_t count = height <= most_shown
                            ? height
                            : std::min(most_shown, std::max(a.n_var, 16 / a.n_var * a.n_var));
  const int64_t first =
      a.n_var > most_shown ? focus : (focus / a.n_var - count / a.n_var / 2) * a.n_var;
  std::vector<int64_t> rows(count);
  std::iota(rows.begin(), rows.end(), std::clamp<int64_t>(first, 0, height - count));
  return rows;
}

/// Unless all fit, those in which the rows have blocks. Blocks with a nonzero in the row go first,
/// since a shrunk case may have just one, at the end of a long row; and so does the row in focus.
std::vector<int64_t> choose_columns(const BlockMatrix& a, std::vector<int64_t> rows,
                                    int64_t focus) {
  std::set<int64_t> columns;
  const auto add = [&](int64_t block_column, int64_t first) {
    for (int64_t j = 0; j < a.n_eqn && std::ssize(columns) < most_shown; ++j) {
      columns.insert(block_column * a.n_eqn + (first + j) % a.n_eqn);
    }
  };
  for (int64_t column = 0; a.block_cols * a.n_eqn <= most_shown && column < a.block_cols; ++column)
    add(column, 0);
  std::ranges::sort(rows, {}, [&](int64_t row) { return std::abs(row - focus); });
  for (const bool zeros_too : {false, true}) {
    for (const int64_t row : rows) {
      for (int64_t k = a.row_ptr[row / a.n_var]; k < a.row_ptr[row / a.n_var + 1]; ++k) {
        const auto entries =
            std::span(a.values).subspan((k * a.n_var + row % a.n_var) * a.n_eqn, a.n_eqn);
        const auto nonzero = std::ranges::find_if(entries, [](double entry) { return entry != 0; });
        if (zeros_too || nonzero != entries.end()) add(a.col_ind[k], nonzero - entries.begin());
      }
    }
  }
  return {columns.begin(), columns.end()};
}

/// Inputs get four digits, so that a matrix fits on a page. The case file has them all.
std::string brief(double value) { return std::isnan(value) ? "NaN" : fmt::format("{:.4g}", value); }

std::vector<std::string> entries_of(const BlockMatrix& a, int64_t row,
                                    const std::vector<int64_t>& columns) {
  const auto first = a.col_ind.begin() + a.row_ptr[row / a.n_var];
  const auto last = a.col_ind.begin() + a.row_ptr[row / a.n_var + 1];
  std::vector<std::string> entries;
  for (const int64_t column : columns) {
    const auto block = std::find(first, last, column / a.n_eqn);
    const int64_t at =
        (block - a.col_ind.begin()) * a.block_area() + row % a.n_var * a.n_eqn + column % a.n_eqn;
    entries.push_back(block == last ? Picture::absent : brief(a.values[at]));
  }
  return entries;
}

void add_results(const Trial& trial, const std::vector<std::size_t>& wrong, Scalar type,
                 Picture& picture) {
  const std::size_t per_row = trial.output->size() / picture.height;
  std::vector<Picture::Vector> expected(per_row, {"expected " + trial.output_name});
  std::vector<Picture::Vector> got(per_row, {"got " + trial.output_name});
  for (std::size_t k = 0; k < per_row; ++k) {
    // As they are stored, which need not be as the matrix is drawn.
    const std::string index = per_row > 1 ? fmt::format("[{} row + {}]", per_row, k) : "";
    expected[k].name += index;
    got[k].name += index;
    for (const int64_t row : picture.rows) {
      const std::size_t i = row * per_row + k;
      if (std::ranges::count(wrong, i) > 0) got[k].wrong.push_back(std::ssize(got[k].entries));
      expected[k].entries.push_back(
          number(static_cast<double>(trial.expectation.solution.value[i]), type));
      got[k].entries.push_back(trial.unwritten[i] ? "unwritten" : number((*trial.output)[i], type));
    }
  }
  picture.beside.insert(picture.beside.end(), expected.begin(), expected.end());
  picture.beside.insert(picture.beside.end(), got.begin(), got.end());
}

}  // namespace

Picture picture_of(const Problem& problem, const Trial& trial, Scalar type) {
  const auto [a, vectors] = problem.operands();
  Picture picture{a.block_rows() * a.n_var, a.block_cols * a.n_eqn, a.n_var, a.n_eqn};
  if (picture.height == 0) return picture;

  const std::vector<std::size_t> wrong = trial.wrong_entries();
  const auto focus =
      static_cast<int64_t>(wrong.empty() ? 0 : wrong[0] / (trial.output->size() / picture.height));
  picture.rows = choose_rows(a, focus);
  picture.columns = choose_columns(a, picture.rows, focus);
  for (const int64_t row : picture.rows)
    picture.entries.push_back(entries_of(a, row, picture.columns));

  for (const auto& [name, values, along] : vectors) {
    const bool by_row = along == Operands::Vector::Along::rows;
    Picture::Vector& shown =
        (by_row ? picture.beside : picture.above).emplace_back(Picture::Vector{name});
    for (const int64_t i : by_row ? picture.rows : picture.columns)
      shown.entries.push_back(brief(values[i]));
  }
  if (trial.output) add_results(trial, wrong, type, picture);
  return picture;
}

}  // namespace warpcheck
