#include <warpcheck/reference/tridiagonal.hpp>

#include "trial.hpp"
#include "tridiagonal_solvers.hpp"

namespace warpcheck::reference {
namespace {

/// Diagonal entries are `dominance` times the sum of their row's other magnitudes.
struct Family {
  const char* name;
  double dominance;
  double lower_share;  ///< Of that sum; random if negative.
  bool random_signs = false;
  int scaling = 0;  ///< Rows and columns are scaled by up to this power of two, either way.
};

constexpr Family poisson{"Poisson", 1, 0.5};
constexpr Family upwind{"upwind", 1, 0.875};
constexpr Family families[] = {
    {"dominant", 2, -1, true},
    {"barely dominant", 1.001, -1},
    {"barely dominant, any signs", 1.001, -1, true},
    {"constant coefficients", 1.0003, 0.47},
    poisson,
    upwind,
    {"dominant, scaled", 2, -1, true, 20},
    {"Poisson, scaled", 1, 0.5, false, 12},
};

enum class Shape : std::uint8_t { random, constant, spikes, one_hot_rhs };

template <class T>
TridiagonalProblem make_system(const Family& family, int n, Shape shape, Random& random) {
  std::vector<double> column(n + 2);
  std::vector<double> x(n + 2);
  for (int i = 1; i <= n; ++i) {
    column[i] = random.scale(family.scaling);
    x[i] = (shape == Shape::constant ? 0.7 : random.between(-1, 1)) / column[i];
    if (shape == Shape::spikes && i % 256 != 0 && random.below(n) != 0) x[i] = 0;
  }
  TridiagonalProblem p{n};
  const int hot = 1 + random.below(n);
  for (int i = 1; i <= n; ++i) {
    const double row = 2 * random.scale(family.scaling);
    const double share = family.lower_share < 0 ? random.between(0.05, 0.95) : family.lower_share;
    const auto entry = [&](double size, int j) {
      return static_cast<T>((family.random_signs ? random.sign() : 1) * row * size * column[j]);
    };
    p.lower.push_back(entry(-share, i - 1));
    p.diag.push_back(entry(family.dominance, i));
    p.upper.push_back(entry(share - 1, i + 1));
    const double product =
        p.lower.back() * x[i - 1] + p.diag.back() * x[i] + p.upper.back() * x[i + 1];
    p.rhs.push_back(shape == Shape::one_hot_rhs ? row * (i == hot) : product);
  }
  round_to<T>(p.rhs);
  return p;
}

template <class T>
void try_solvers() {
  Random random(3);
  Scores scores;
  for (int seed = 0; seed < trial_seeds(); ++seed) {
    for (const Family& family : families) {
      for (const int n : {1, 2, 3, 4, 7, 16, 33, 130, 513, seed % 10 == 9 ? 20000 : 4097}) {
        for (const Shape shape :
             {Shape::random, Shape::constant, Shape::spikes, Shape::one_hot_rhs}) {
          const TridiagonalProblem problem = make_system<T>(family, n, shape, random);
          const Solution solution = solve(problem, Precision::of<T>());
          if (!is_judged(solution)) {
            ASSERT_TRUE(sizeof(T) == 4 && family.lower_share == 0.5 && n > 1000)
                << family.name << n;
            continue;
          }
          const TridiagonalSolvers<T> solvers(styles[random.below(3)]);
          const auto e = TridiagonalSolvers<T>::equations(problem);
          const auto score = [&](const char* solver, const std::vector<T>& x) {
            scores.add(solver, family.name, worst_ratio(solution, x));
          };
          score("Thomas", solvers.thomas(e));
          score("CR", solvers.cr(e));
          score("PCR", solvers.pcr(e));
          score("PCR, normalized", solvers.normalized_pcr(e));
          score("CR, then PCR", solvers.cr(e, std::max(1, n / 4)));
          score("PCR, then Thomas", solvers.pcr_thomas(e, 8));

          score("SPIKE", solvers.spike(e, n > 256 ? 256 : 4));
        }
      }
    }
  }
  scores.expect_all_within_bound();
}

/// The worst error / bound on some families, for a subject that says `rounds_to(step)`.
template <class T>
double ratio_of_recursive_doubling(bool strictly_dominant, double step) {
  Random random(3);
  Precision precision = Precision::of<T>();
  precision.storage_step = step;
  double worst = 0;
  for (const Family& family : families) {
    if (std::string_view(family.name).starts_with("dominant") != strictly_dominant) continue;
    for (const int n : {1, 2, 3, 7, 33, 130, 513, 4097}) {
      for (const Shape shape : {Shape::random, Shape::constant, Shape::spikes}) {
        const TridiagonalProblem problem = make_system<T>(family, n, shape, random);
        const auto x = TridiagonalSolvers<T>(styles[random.below(3)])
                           .recursive_doubling(TridiagonalSolvers<T>::equations(problem));
        worst = std::max(worst, worst_ratio(solve(problem, precision), x));
      }
    }
  }
  std::printf("recursive doubling, step %g: error / bound <= %.3g\n", step, worst);
  return worst;
}

template <class T>
double ratio_without_last_step(const Family& family, int n) {
  Random random(n);
  const TridiagonalProblem problem = make_system<T>(family, n, Shape::constant, random);
  return worst_ratio(
      solve(problem, Precision::of<T>()),
      TridiagonalSolvers<T>(Style::plain).pcr(TridiagonalSolvers<T>::equations(problem), true));
}

TEST(TridiagonalBound, HoldsInFloat) { try_solvers<float>(); }
TEST(TridiagonalBound, HoldsInDouble) { try_solvers<double>(); }

TEST(TridiagonalBound, RecursiveDoublingIsStableOnlyOnDominantSystems) {
  EXPECT_LT(ratio_of_recursive_doubling<float>(true, 0), 1);
  EXPECT_LT(ratio_of_recursive_doubling<double>(true, 0), 1);
  EXPECT_GT(ratio_of_recursive_doubling<double>(false, 0), 10);
  EXPECT_LT(ratio_of_recursive_doubling<double>(false, 1e-12), 1);
}

TEST(TridiagonalBound, AllowsForRoundingAtEveryLevelOfAReduction) {
  Random random(10);
  const TridiagonalProblem problem =
      make_system<float>({"", 100, -1}, 20000, Shape::constant, random);
  const auto x = TridiagonalSolvers<float>(Style::fast)
                     .normalized_pcr(TridiagonalSolvers<float>::equations(problem));
  const Solution solution = solve(problem, in_float);
  ASSERT_TRUE(is_judged(solution));
  EXPECT_LT(worst_ratio(solution, x), 0.5);
}

TEST(TridiagonalBound, CatchesAMissingLastPcrStep) {
  for (const int n : {2, 3, 64, 65, 256, 512, 1025, 4096, 4097}) {
    EXPECT_GT(ratio_without_last_step<double>(poisson, n), 1e3) << n;
    if (n <= 512) {
      EXPECT_GT(ratio_without_last_step<float>(poisson, n), 1) << n;
    }
    // Its coupling reaches as far as Poisson's, but its condition number grows only like n.
    EXPECT_GT(ratio_without_last_step<float>(upwind, n), 10) << n;
  }
}

TEST(TridiagonalBound, CatchesFloatArithmeticInADoubleSolver) {
  Random random(4);
  for (const Family& family : families) {
    for (const int n : {2, 100, 4097}) {
      const TridiagonalProblem problem = make_system<double>(family, n, Shape::random, random);
      const auto x =
          TridiagonalSolvers<float>(Style::plain).cr(TridiagonalSolvers<float>::equations(problem));
      EXPECT_GT(worst_ratio(solve(problem, in_double), x), 1e3) << family.name << n;
    }
  }
}

TEST(TridiagonalBound, CatchesAnErrorInTheSmallestUnknownOfAScaledSystem) {
  Random random(5);
  const TridiagonalProblem problem =
      make_system<float>({"", 2, -1, true, 20}, 100, Shape::constant, random);
  const Solution solution = solve(problem, in_float);
  std::vector<float> x = converted<float>(solution.value);
  EXPECT_LT(worst_ratio(solution, x), 1);
  *std::ranges::min_element(x) *= 1.001F;
  EXPECT_GT(worst_ratio(solution, x), 1);
}

}  // namespace
}  // namespace warpcheck::reference
