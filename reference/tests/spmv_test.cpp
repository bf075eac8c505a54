#include <gmock/gmock.h>

#include <warpcheck/reference/products.hpp>

#include "trial.hpp"

namespace warpcheck::reference {
namespace {

using testing::ElementsAre;

/// One scalar row, times x.
SpmvProblem dot_product(const std::vector<double>& row, const std::vector<double>& x) {
  return {{1, 1, std::ssize(row), {0, 1}, {0}, row}, x};
}

enum class Order : std::uint8_t { forward, backward, tree };
enum class Alpha : std::uint8_t { on_matrix, on_x, on_sum };

template <class T>
std::vector<T> multiply_row(const SpmvProblem& p, Arithmetic<T> math, Order order, Alpha alpha) {
  const std::size_t n = p.x.size();
  std::vector<T> sums(order == Order::tree ? n : 1);
  const T scaled_y = math.times(p.beta, p.y[0]);
  if (alpha != Alpha::on_sum) sums[0] = scaled_y;
  for (std::size_t step = 0; step < n; ++step) {
    const std::size_t j = order == Order::backward ? n - 1 - step : step;
    T& sum = sums[step % sums.size()];
    sum =
        math.minus_product(sum, math.times(-p.a.values[j], alpha == Alpha::on_matrix ? p.alpha : 1),
                           math.times(p.x[j], alpha == Alpha::on_x ? p.alpha : 1));
  }
  for (std::size_t width = 1; width < sums.size(); width *= 2) {
    for (std::size_t j = 0; j + width < n; j += 2 * width) {
      sums[j] = math.flush(sums[j] + sums[j + width]);
    }
  }
  return {alpha == Alpha::on_sum ? math.minus_product(scaled_y, -p.alpha, sums[0]) : sums[0]};
}

template <class T>
SpmvProblem random_row(Random& random, int terms, double scale, int spread) {
  const auto draw = [&](int count, double size) {
    std::vector<double> values(count);
    for (double& v : values) v = static_cast<T>(random.sign() * size * random.scale(spread));
    return values;
  };
  SpmvProblem problem = dot_product(draw(terms, scale), draw(terms, 1));
  problem.y = draw(1, scale);
  problem.alpha = draw(1, 1)[0];
  problem.beta = draw(1, random.below(2))[0];
  return problem;
}

template <class T>
void try_orders_of_summation() {
  Random random(1);
  Scores scores;
  for (int trial = 0; trial < 3000 * trial_seeds(); ++trial) {
    const bool tiny = trial % 3 == 0;
    const SpmvProblem problem =
        random_row<T>(random, 1 + random.below(trial % 50 == 0 ? 500 : 4),
                      tiny ? std::numeric_limits<T>::min() : 1, trial % 2 == 0 ? 1 : 20);
    const Solution solution = solve(problem, Precision::of<T>());
    ASSERT_TRUE(is_judged(solution));
    for (const Style style : styles) {
      for (const Order order : {Order::forward, Order::backward, Order::tree}) {
        for (const Alpha alpha : {Alpha::on_matrix, Alpha::on_x, Alpha::on_sum}) {
          scores.add(tiny ? "near underflow" : "normal",
                     worst_ratio(solution, multiply_row<T>(problem, {style}, order, alpha)));
        }
      }
    }
  }
  scores.expect_all_within_bound();
}

TEST(SpmvReference, RectangularBlocksAreRowMajorAndMayBeUnsorted) {
  // [ 1 2 3 |  7  8  9 ]
  // [ 4 5 6 | 10 11 12 ], the right block stored first, then an empty block row.
  const BlockMatrix a{2, 2, 3, {0, 2, 2}, {1, 0}, {7, 8, 9, 10, 11, 12, 1, 2, 3, 4, 5, 6}};
  EXPECT_THAT(solve(SpmvProblem{a, {1, 0, -1, 0, 10, 100}}, in_double).value,
              ElementsAre(978, 1308, 0, 0));
}

TEST(SpmvReference, AppliesAlphaAndBeta) {
  SpmvProblem problem = dot_product({2, 3}, {5, 7});
  problem.y = {8};
  problem.alpha = -2;
  problem.beta = 0.25;
  EXPECT_THAT(solve(problem, in_double).value, ElementsAre(-60));
}

TEST(SpmvReference, NeverReadsOldYWhenBetaIsZeroNorAnUnusedColumn) {
  const Solution solution =
      solve(SpmvProblem{{2, 1, 1, {0, 1}, {1}, {2}}, {NAN, 3}, {NAN}}, in_float);
  EXPECT_THAT(solution.value, ElementsAre(6));
  EXPECT_THAT(solution.bound, ElementsAre(0));
}

TEST(SpmvReference, IntegersAreExactOnlyWhileEveryPartialSumIs) {
  EXPECT_EQ(solve(dot_product({4096, -4095}, {2048, 2048}), in_float).bound[0], 0);
  EXPECT_GT(solve(dot_product({4097, -4096}, {4097, 4096}), in_float).bound[0], 0);
  EXPECT_EQ(solve(dot_product({4097, -4096}, {4097, 4096}), in_double).bound[0], 0);
}

TEST(SpmvReference, BoundCountsNonzeroTermsAndTwoMoreRoundings) {
  const Solution solution = solve(dot_product({0.5, 0, -1.5}, {1, 1, 1}), in_float);
  EXPECT_NEAR(solution.bound[0] / 0x1p-24, (2 + 2) * (0.5 + 1.5), 1e-4);
}

TEST(SpmvReference, PossibleOverflowIsNotJudged) {
  EXPECT_FALSE(is_judged(solve(dot_product({0x1p100, -0x1p100}, {0x1p30, 0x1p30}), in_float)));
  EXPECT_FALSE(is_judged(solve(dot_product({1}, {NAN}), in_double)));
}

TEST(SpmvReference, RefusesArraysThatDoNotFitTheShape) {
  EXPECT_THROW(solve(dot_product({1, 2}, {1}), in_double), std::invalid_argument);
  EXPECT_THROW(solve(SpmvProblem{{1, 1, 1, {0, 1}, {1}, {2}}, {1}}, in_double),
               std::invalid_argument);
  EXPECT_THROW(solve(SpmvProblem{{1, 1, 1, {0, 2, 1}, {0}, {2}}, {1}}, in_double),
               std::invalid_argument);
}

TEST(SpmvBound, HoldsInFloat) { try_orders_of_summation<float>(); }
TEST(SpmvBound, HoldsInDouble) { try_orders_of_summation<double>(); }

TEST(SpmvBound, CatchesAFloatAccumulatorAndADroppedTerm) {
  Random random(2);
  for (const int terms : {1, 2, 30, 1000}) {
    const SpmvProblem problem = random_row<double>(random, terms, 1, 1);
    EXPECT_GT(worst_ratio(solve(problem, in_double),
                          multiply_row<float>(problem, {}, Order::tree, Alpha::on_sum)),
              100);
    SpmvProblem dropped = random_row<float>(random, terms, 1, 1);
    const Solution solution = solve(dropped, in_float);
    dropped.x.back() = 0;
    EXPECT_GT(worst_ratio(solution, multiply_row<float>(dropped, {}, Order::tree, Alpha::on_sum)),
              1);
  }
}

}  // namespace
}  // namespace warpcheck::reference
