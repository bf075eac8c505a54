// Follows single products through a subject, to say what became of them.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "operands/matrices.hpp"
#include "operations/operations.hpp"

namespace warpcheck {
namespace {

/// One stored entry of A, and the entries of x and y that it joins.
struct Term {
  int64_t value;
  int64_t x;
  int64_t y;
};

/// The nonzero terms, those of wrong outputs first.
std::vector<Term> suspects(const BlockMatrix& a, const reference::Solution& solution,
                           const Vector& output) {
  std::vector<Term> terms;
  for (int64_t row = 0; row < a.block_rows(); ++row) {
    for (int64_t i = a.row_ptr[row] * a.block_area(); i < a.row_ptr[row + 1] * a.block_area();
         ++i) {
      if (a.values[i] == 0) continue;
      terms.push_back({i, a.col_ind[i / a.block_area()] * a.n_eqn + i % a.n_eqn,
                       row * a.n_var + i % a.block_area() / a.n_eqn});
    }
  }
  std::ranges::stable_partition(terms, [&](const Term& term) {
    return !(std::abs(output[term.y] - solution.value[term.y]) <= solution.bound[term.y]);
  });
  return terms;
}

/// With one entry of A set to 1 and x = [N, N + 1, ...] for an N above its length, each output
/// tells which x went into it, and how many times. `first_x` is that N.
std::optional<Finding> read_probe(const Term& term, const std::string& entry, int64_t first_x,
                                  const Vector& output) {
  const auto right = static_cast<double>(first_x + term.x);
  const std::string product = fmt::format("{} * x[{}]", entry, term.x);
  const auto x_in = [&](double got) -> std::optional<int64_t> {
    const double index = got - static_cast<double>(first_x);
    if (index < 0 || index >= static_cast<double>(first_x) || index != std::floor(index)) return {};
    return static_cast<int64_t>(index);
  };

  const double home = output[term.y];
  for (int64_t y = 0; y < std::ssize(output); ++y) {
    if (y == term.y || !std::isfinite(output[y]) || !x_in(output[y])) continue;
    const std::string what = output[y] == right ? product
                                                : fmt::format("{} met x[{}], not x[{}], and", entry,
                                                              *x_in(output[y]), term.x);
    return Finding{Kind::misrouted, fmt::format("{} went to y[{}], {} y[{}]", what, y,
                                                home == right ? "as well as" : "not", term.y)};
  }
  if (home == right || !std::isfinite(home)) return std::nullopt;

  std::string fate;
  if (home == 0) {
    fate = fmt::format("{} was dropped: it never reached y[{}]", product, term.y);
  } else if (const auto x = x_in(home)) {
    fate = fmt::format("{} was multiplied by x[{}], not x[{}]", entry, *x, term.x);
  } else if (home == 2 * right) {
    fate = fmt::format("{} was doubled in y[{}]", product, term.y);
  } else if (std::fmod(home, right) == 0) {
    fate = fmt::format("{} was added to y[{}] {} times", product, term.y, home / right);
  } else {
    return std::nullopt;
  }
  return Finding{Kind::wrong_value, fate};
}

}  // namespace

std::optional<Finding> diagnose_spmv(const Problem& problem, const reference::Solution& solution,
                                     const Vector& output, const Probe& probe) {
  const int64_t first_x = std::ssize(problem["x"]) + 1;
  const int64_t exact_in_float = 1 << 22;
  if (problem.huge() || first_x > exact_in_float) return std::nullopt;

  Problem blank = problem;
  blank.scalars["alpha"] = 1;
  std::ranges::fill(blank.edit("values"), 0);
  if (blank.has("y")) std::ranges::fill(blank.edit("y"), 0);
  Vector& x = blank.edit("x");
  std::iota(x.begin(), x.end(), first_x);

  const BlockMatrix a = problem.matrix();
  const bool column_major = problem.flags.contains("column_major");
  std::vector<Term> terms = suspects(a, solution, output);
  terms.resize(std::min(std::ssize(terms), Range{2, 256}.clamp(500'000 / (problem.work() + 1))));
  const auto name = [&](const Term& term) {
    const int64_t within = term.value % a.block_area();
    return fmt::format("values[{}] (block {}, row {}, column {})",
                       column_major ? column_major_index(term.value, a.n_var, a.n_eqn) : term.value,
                       term.value / a.block_area(), within / a.n_eqn, within % a.n_eqn);
  };
  for (const Term& term : terms) {
    Problem one_hot = blank;
    one_hot.edit("values")[term.value] = 1;
    const std::optional<Vector> got = probe(one_hot);
    if (!got) return std::nullopt;
    if (auto finding = read_probe(term, name(term), first_x, *got)) return finding;
  }

  // A fault that needs particular numbers escapes the probes, but a lone product is its own probe.
  const auto is_zero = [](double entry) { return entry == 0; };
  if (terms.size() != 1 || !std::ranges::all_of(problem["y"], is_zero) ||
      !std::ranges::all_of(output, is_zero))
    return std::nullopt;
  return Finding{Kind::wrong_value,
                 fmt::format("{} * x[{}] was dropped with these numbers, though not with others",
                             name(terms[0]), terms[0].x)};
}

}  // namespace warpcheck
