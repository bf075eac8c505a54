#include <set>

#include <warpcheck/reference/preconditioner.hpp>

#include "ilu0_solvers.hpp"
#include "trial.hpp"

namespace warpcheck::reference {
namespace {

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

constexpr Recipe dominant{"dominant", Entries::dominant};
constexpr Recipe m_matrix{"barely dominant", Entries::m_matrix};
constexpr Recipe cancelling{"not dominant", Entries::cancelling};
constexpr Recipe recipes[] = {dominant,
                              m_matrix,
                              cancelling,
                              {"dominant, scaled", Entries::dominant, 8},
                              {"sparse integers", Entries::sparse_integers},
                              {"nearly singular blocks", Entries::nearly_singular}};

/// A chain with triangles, and `extra` columns a row at random, which make fill and asymmetry.
BlockMatrix chain_pattern(int rows, int size, int extra, Random& random) {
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

double off_diagonal_entry(Entries entries, bool in_diagonal_block, Random& random) {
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

double diagonal_entry(Entries entries, double sum, double sum_of_squares) {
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
std::vector<double> euler_jacobian(double nx, double ny) {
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
PreconditionerProblem euler_problem(int side, Random& random) {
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

template <class T>
Solution solution_of(const PreconditionerProblem& problem) {
  return std::get<Solution>(solve_ilu0(problem, Precision::of<T>()));
}

template <class T>
void try_ilu0_solvers() {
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
        const Solution solution = solution_of<T>(problem);
        if (sizeof(T) == 8 || (recipe.scaling == 0 && recipe.entries == Entries::dominant)) {
          EXPECT_TRUE(is_judged(solution)) << recipe.name << ' ' << rows << ' ' << block;
        }
        score_ilu0_solvers<T>(problem, solution, styles[random.below(3)], recipe.name, scores);
      }
    }
  }
  scores.expect_all_within_bound();
}

template <class T>
void expect_dropped_updates_caught(const Recipe& recipe, int rows, int block) {
  Random random(7);
  const PreconditionerProblem problem = make_problem<T>(recipe, rows, block, 0, random);
  const Solution solution = solution_of<T>(problem);
  for (const Fault fault : {Fault::diagonal_update_dropped, Fault::off_diagonal_update_dropped}) {
    const auto x = Ilu0Solvers<T>(problem, Style::plain).left_looking(Inversion::lu, fault);
    EXPECT_GT(worst_ratio(solution, x), 1) << recipe.name << ' ' << rows << ' ' << block;
  }
}

TEST(Ilu0Bound, HoldsInFloat) { try_ilu0_solvers<float>(); }
TEST(Ilu0Bound, HoldsInDouble) { try_ilu0_solvers<double>(); }

TEST(Ilu0Bound, CatchesOneDroppedUpdate) {
  for (const auto& [rows, block] : {std::pair{3, 1}, {300, 1}, {300, 5}, {10, 8}, {3, 32}}) {
    expect_dropped_updates_caught<float>(dominant, rows, block);
    expect_dropped_updates_caught<double>(m_matrix, rows, block);
    expect_dropped_updates_caught<double>(cancelling, rows, block);
  }
}

TEST(Ilu0Bound, CatchesFloatArithmeticInADoubleSolver) {
  Random random(8);
  for (const Recipe& recipe : recipes) {
    const PreconditionerProblem problem = make_problem<double>(recipe, 300, 4, 1, random);
    const auto x = Ilu0Solvers<float>(problem, Style::plain).scalar();
    EXPECT_GT(worst_ratio(solution_of<double>(problem), x), 100) << recipe.name;
  }
}

TEST(Ilu0Bound, HoldsAndStaysSharpOnAFlowJacobian) {
  Random random(9);
  const PreconditionerProblem problem = euler_problem(24, random);
  const Solution single = solution_of<float>(problem);
  const Solution precise = solution_of<double>(problem);
  Scores scores;
  score_ilu0_solvers<float>(problem, single, Style::fast, "Euler, float", scores);
  score_ilu0_solvers<double>(problem, precise, Style::fast, "Euler, double", scores);
  scores.expect_all_within_bound();
  const auto faulty = Ilu0Solvers<float>(problem, Style::plain)
                          .left_looking(Inversion::lu, Fault::diagonal_update_dropped);
  EXPECT_GT(worst_ratio(single, faulty), 1);
  EXPECT_GT(worst_ratio(precise, converted<float>(precise.value)), 100);
}

TEST(Ilu0Bound, DoesNotGrowAlongAChainWhoseSignsCancel) {
  // Each row is x(i) = rhs(i) + Q x(i-1), with a rotation Q. Magnitudes grow like 1.4^i.
  const int rows = 300;
  PreconditionerProblem problem{{rows, 2, 2, {0, 1}, {0}, {1, 0, 0, 1}},
                                std::vector<double>(2 * rows)};
  problem.rhs[0] = 1;
  for (int i = 1; i < rows; ++i) {
    problem.a.col_ind.insert(problem.a.col_ind.end(), {i - 1, i});
    problem.a.values.insert(problem.a.values.end(), {-0.6, 0.8, -0.8, -0.6, 1, 0, 0, 1});
    problem.a.row_ptr.push_back(problem.a.blocks());
  }
  const Solution solution = solution_of<double>(problem);
  EXPECT_LT(std::ranges::max(solution.bound), 1e-10);
  Scores scores;
  score_ilu0_solvers<double>(problem, solution, Style::fast, "rotations", scores);
  scores.expect_all_within_bound();
}

}  // namespace
}  // namespace warpcheck::reference
