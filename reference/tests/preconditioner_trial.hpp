#pragma once

// What the tests of ILU0, DILU and Jacobi share: chiefly the matrices on which bounds are tried.

#include <gmock/gmock.h>

#include <set>

#include <warpcheck/reference/preconditioner.hpp>

#include "trial.hpp"

namespace warpcheck::reference {

enum class Entries : std::uint8_t {
  dominant,         ///< Any signs, and a diagonal 1.5 times the rest of its row.
  m_matrix,         ///< Negative off the diagonal, and barely dominant.
  sparse_integers,  ///< Dominant, with zeros and exact cancellation.
  cancelling,       ///< Not dominant: well-conditioned only because of its signs.
  nearly_singular,  ///< The rows of each diagonal block are almost parallel.
};

struct Recipe {
  const char* name;
  Entries entries;
  int scaling = 0;  ///< Rows and columns are scaled by up to this power of two, either way.
};

inline constexpr Recipe dominant{"dominant", Entries::dominant};
inline constexpr Recipe m_matrix{"barely dominant", Entries::m_matrix};
inline constexpr Recipe cancelling{"not dominant", Entries::cancelling};
inline constexpr Recipe recipes[] = {dominant,
                                     m_matrix,
                                     cancelling,
                                     {"dominant, scaled", Entries::dominant, 8},
                                     {"sparse integers", Entries::sparse_integers},
                                     {"nearly singular blocks", Entries::nearly_singular}};

/// A chain with triangles, and `extra` columns a row at random, which make fill and asymmetry.
inline BlockMatrix chain_pattern(int rows, int size, int extra, Random& random) {
  BlockMatrix a{rows, size, size};
  for (int i = 0; i < rows; ++i) {
    std::set<int> columns{std::max(i - 2, 0), std::max(i - 1, 0), i, std::min(i + 1, rows - 1)};
    for (int k = 0; k < extra; ++k) columns.insert(random.below(rows));
    a.col_ind.insert(a.col_ind.end(), columns.begin(), columns.end());
    a.row_ptr.push_back(a.blocks());
  }
  a.values.resize(a.blocks() * a.block_area());
  return a;
}

inline double off_diagonal_entry(Entries entries, bool in_diagonal_block, Random& random) {
  switch (entries) {
    case Entries::m_matrix:
      return -random.between(0.5, 1);
    case Entries::sparse_integers:
      return random.below(2) * (random.below(5) - 2);
    case Entries::nearly_singular:
      return in_diagonal_block ? 1 + random.between(0, 0.001) : random.between(-1e-4, 1e-4);
    default:
      return random.between(-1, 1);
  }
}

inline double diagonal_entry(Entries entries, double sum, double sum_of_squares) {
  switch (entries) {
    case Entries::m_matrix:
      return sum > 0 ? 1.01 * sum : 1;
    case Entries::sparse_integers:
      return sum + 1;
    case Entries::cancelling:
      return 1.6 * std::sqrt(sum_of_squares) + 0.3;
    case Entries::nearly_singular:
      return 1.05;
    default:
      return 1.5 * sum + 0.1;
  }
}

template <class T>
PreconditionerProblem make_problem(const Recipe& recipe, int rows, int size, int extra,
                                   Random& random) {
  PreconditionerProblem p{chain_pattern(rows, size, extra, random)};
  std::vector<double> column_scale(rows * size);
  for (double& scale : column_scale) scale = random.scale(recipe.scaling);
  for (int row = 0; row < rows * size; ++row) {
    const double row_scale = random.scale(recipe.scaling);
    double sum = 0;
    double sum_of_squares = 0;
    double* diagonal = nullptr;
    for (auto k = p.a.row_ptr[row / size]; k < p.a.row_ptr[row / size + 1]; ++k) {
      for (int q = 0; q < size; ++q) {
        const auto column = p.a.col_ind[k] * size + q;
        double& value = p.a.values[(k * size + row % size) * size + q];
        if (column == row) diagonal = &value;
        if (column == row) continue;
        value = off_diagonal_entry(recipe.entries, column / size == row / size, random);
        sum += std::abs(value);
        sum_of_squares += value * value;
        value *= row_scale * column_scale[column];
      }
    }
    *diagonal = diagonal_entry(recipe.entries, sum, sum_of_squares) * row_scale * column_scale[row];
    p.rhs.push_back(row_scale * random.between(-1, 1));
  }
  round_to<T>(p.a.values);
  round_to<T>(p.rhs);
  return p;
}

/// The flux Jacobian of the Euler equations across a face with normal (nx, ny), for air at
/// Mach 0.75 in SI units.
inline std::vector<double> euler_jacobian(double nx, double ny) {
  const double u = 250;
  const double v = 30;
  const double g = 0.4;  // The ratio of specific heats, less 1.
  const double k = g * (u * u + v * v) / 2;
  const double h = (340 * 340 + k) / g;
  const double q = u * nx + v * ny;
  // clang-format off
  return {0,              nx,                      ny,                      0,
          k * nx - u * q, q + (1 - g) * u * nx,    u * ny - g * v * nx,     g * nx,
          k * ny - v * q, v * nx - g * u * ny,     q + (1 - g) * v * ny,    g * ny,
          q * (k - h),    h * nx - g * u * q,      h * ny - g * v * q,      (1 + g) * q};
  // clang-format on
}

/// An implicit step with Rusanov's flux on a square grid: badly scaled, far from dominant, and with
/// the same entries in every row, so that rounding errors repeat.
inline PreconditionerProblem euler_problem(int side, Random& random) {
  PreconditionerProblem p{{side * side, 4, 4}};
  const double wave_speed = 600;
  for (int cell = 0; cell < side * side; ++cell) {
    for (const auto& [nx, ny] : {std::pair{0, -1}, {-1, 0}, {0, 0}, {1, 0}, {0, 1}}) {
      const int x = cell % side + nx;
      const int y = cell / side + ny;
      if (std::min(x, y) < 0 || std::max(x, y) == side) continue;
      std::vector<double> block = euler_jacobian(nx / 2.0, ny / 2.0);
      for (int i = 0; i < 4; ++i) block[5 * i] += wave_speed * (nx == ny ? 2.05 : -0.5);
      p.a.col_ind.push_back(y * side + x);
      p.a.values.insert(p.a.values.end(), block.begin(), block.end());
    }
    p.a.row_ptr.push_back(p.a.blocks());
    for (const double unit : {1.0, 300.0, 300.0, 3e5}) p.rhs.push_back(unit * random.between(0, 1));
  }
  round_to<float>(p.a.values);
  round_to<float>(p.rhs);
  return p;
}

/// The values are those worked out on paper, and the bounds are tight.
inline void expect_solution(const SolutionOrBreakdown& outcome, const std::vector<double>& x) {
  const auto& solution = std::get<Solution>(outcome);
  EXPECT_THAT(converted<double>(solution.value), testing::Pointwise(testing::DoubleNear(1e-15), x));
  EXPECT_THAT(solution.bound, testing::Each(testing::Lt(1e-11)));
}

/// `score` runs correct solvers on each problem, and none may leave the bound that `solve` gives.
template <class T, class Solve, class Score>
void try_solvers(Solve solve, Score score) {
  struct Size {
    int rows, block, extra;
  };
  constexpr Size sizes[] = {{1, 1, 0},  {1, 2, 0},   {1, 3, 0},   {1, 4, 0},  {2, 1, 0}, {2, 2, 0},
                            {3, 3, 0},  {4, 4, 1},   {9, 2, 2},   {8, 5, 2},  {6, 8, 1}, {3, 17, 0},
                            {2, 32, 0}, {300, 1, 0}, {300, 3, 0}, {65, 1, 65}};
  Random random(6);
  Scores scores;
  for (int seed = 0; seed < trial_seeds(); ++seed) {
    for (const Recipe& recipe : recipes) {
      for (const auto [rows, block, extra] : sizes) {
        PreconditionerProblem problem = make_problem<T>(recipe, rows, block, extra, random);
        problem.relaxation = random.below(2) == 0 ? 1 : T(0.9);
        if (random.below(3) == 0) {
          // One nonzero, from which x decays until it underflows.
          std::ranges::fill(problem.rhs, 0);
          problem.rhs[random.below(rows * block)] = 1;
        }
        const Solution solution = std::get<Solution>(solve(problem, Precision::of<T>()));
        if (sizeof(T) == 8 || (recipe.scaling == 0 && recipe.entries == Entries::dominant)) {
          EXPECT_TRUE(is_judged(solution)) << recipe.name << ' ' << rows << ' ' << block;
        }
        score(problem, solution, styles[random.below(3)], recipe.name, scores);
      }
    }
  }
  scores.expect_all_within_bound();
}

}  // namespace warpcheck::reference
