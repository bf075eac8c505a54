#include "session/picture.hpp"

#include <fmt/core.h>

#include <numeric>
#include <span>

#include "model/text.hpp"
#include "operands/description.hpp"

namespace warpcheck {
namespace {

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

std::vector<std::string> entries_of(const BlockMatrix& a, const Vector& imaginary, int64_t row,
                                    const std::vector<int64_t>& columns) {
  const auto first = a.col_ind.begin() + a.row_ptr[row / a.n_var];
  const auto last = a.col_ind.begin() + a.row_ptr[row / a.n_var + 1];
  std::vector<std::string> entries;
  for (const int64_t column : columns) {
    const auto block = std::find(first, last, column / a.n_eqn);
    const int64_t at =
        (block - a.col_ind.begin()) * a.block_area() + row % a.n_var * a.n_eqn + column % a.n_eqn;
    entries.push_back(block == last ? Picture::absent : brief(a.values[at]));
    if (block != last && !imaginary.empty() && imaginary[at] != 0)
      entries.back() += fmt::format("{:+.4g}i", imaginary[at]);
  }
  return entries;
}

/// How the entries of an array lie along one side of the matrix: `inner` for each of its `length`
/// rows or columns, and all of that `outer` times.
struct Alignment {
  bool by_row;
  int64_t outer;
  int64_t length;
  int64_t inner;

  int64_t index(int64_t line, int64_t k) const {
    return (k / inner * length + line) * inner + k % inner;
  }
};

std::optional<Alignment> alignment_of(const Problem& problem, const Operand& array,
                                      const Picture& picture) {
  const Operation& operation = problem.operation();
  const int64_t total = problem.length(array);
  for (const bool by_row : {true, false}) {
    const int64_t length = by_row ? picture.height : picture.width;
    if (length == 0 || total % length != 0 || total / length > most_shown) continue;
    if (operation.as_matrix) return Alignment{by_row, 1, length, total / length};
    const std::string& side = operation.matrices.empty()
                                  ? operation.lead
                                  : operation.matrices[0][by_row ? "rows" : "columns"];
    const auto along = std::ranges::find(array.extents, side);
    if (along == array.extents.end() || total == 0) continue;
    const int64_t run = problem.step(array, static_cast<int>(along - array.extents.begin()) - 1);
    if (run % length == 0) return Alignment{by_row, total / run, length, run / length};
  }
  return std::nullopt;
}

/// Adds a vector for each entry that a row or column has. `entry(i)` gives its text.
void add_vectors(Picture& picture, const std::string& name, const Alignment& alignment,
                 const std::function<std::string(int64_t)>& entry,
                 const std::function<bool(int64_t)>& is_wrong = {}) {
  const auto [by_row, outer, length, inner] = alignment;
  for (int64_t k = 0; k < outer * inner; ++k) {
    // As they are stored, which need not be as the matrix is drawn.
    const std::string step = inner > 1 ? fmt::format("{} ", inner) : "";
    const std::string index =
        fmt::format("[{}{} + {}]", step, by_row ? "row" : "column", alignment.index(0, k));
    Picture::Vector& shown = (by_row ? picture.beside : picture.above)
                                 .emplace_back(name + (outer * inner > 1 ? index : ""));
    for (const int64_t line : by_row ? picture.rows : picture.columns) {
      if (is_wrong && is_wrong(alignment.index(line, k)))
        shown.wrong.push_back(std::ssize(shown.entries));
      shown.entries.push_back(entry(alignment.index(line, k)));
    }
  }
}

void add_results(const Problem& problem, const Trial& trial, const std::vector<std::size_t>& wrong,
                 Scalar type, Picture& picture) {
  for (const Output& output : trial.expectation.outputs) {
    const Operand& array = *output.operand;
    const auto alignment =
        output.is_sparse() ? std::nullopt : alignment_of(problem, array, picture);
    if (!alignment) continue;
    const Scalar shown_as = array.has("real") ? type : Scalar::i64;
    for (int64_t part = 0; part < output.width; ++part) {
      const std::string name = part == 0 ? array.name : array.imaginary();
      const auto entry = [&](int64_t i) { return output.first + i * output.width + part; };
      const auto expected = [&](int64_t i) {
        return number(static_cast<double>(trial.expectation.solution.value[entry(i)]), shown_as);
      };
      const auto got = [&](int64_t i) {
        return trial.unwritten[entry(i)] ? "unwritten"
                                         : number((*trial.output)[entry(i)], shown_as);
      };
      if (!array.has("judged")) add_vectors(picture, "expected " + name, *alignment, expected);
      add_vectors(picture, "got " + name, *alignment, got,
                  [&](int64_t i) { return std::ranges::count(wrong, entry(i)) > 0; });
    }
  }
}

int64_t row_of_worst(const Problem& problem, const Trial& trial, std::size_t worst,
                     const Picture& picture) {
  const Output& output = trial.expectation.output_of(worst);
  const auto alignment =
      output.is_sparse() ? std::nullopt : alignment_of(problem, *output.operand, picture);
  if (!alignment || !alignment->by_row) return 0;
  return static_cast<int64_t>(worst - output.first) / output.width / alignment->inner %
         alignment->length;
}

}  // namespace

Picture picture_of(const Problem& problem, const Trial& trial, Scalar type) {
  const Operation& operation = problem.operation();
  // Arrays alone are drawn beside a matrix with no columns.
  const BlockMatrix a = shown_matrix(problem).value_or(
      BlockMatrix{.row_ptr = Indices(problem.size(operation.lead) + 1)});
  Picture picture{a.block_rows() * a.n_var, a.block_cols * a.n_eqn, a.n_var, a.n_eqn};
  if (picture.height == 0) return picture;

  const std::vector<std::size_t> wrong = trial.wrong_entries();
  const int64_t focus = wrong.empty() ? 0 : row_of_worst(problem, trial, wrong[0], picture);
  picture.rows = choose_rows(a, focus);
  picture.columns = choose_columns(a, picture.rows, focus);
  const Vector& imaginary =
      problem[operation.matrices.empty() ? "" : operation.matrices[0].field("values_imag")];
  for (const int64_t row : picture.rows)
    picture.entries.push_back(entries_of(a, imaginary, row, picture.columns));

  for (const Operand& array : operation.arrays) {
    if (!problem.has(array.name) || is_in_shown_matrix(operation, array)) continue;
    if (const auto alignment = alignment_of(problem, array, picture)) {
      add_vectors(picture, array.name, *alignment, [&](int64_t i) {
        const double element = problem[array.name][i];
        return array.has("real") ? brief(element) : number(element, Scalar::i64);
      });
    }
  }
  if (trial.output) add_results(problem, trial, wrong, type, picture);
  return picture;
}

}  // namespace warpcheck
