// The bounds of norms and of complex sums. That of a real sum is tried in spmv_test.cpp.

#include <gmock/gmock.h>

#include <array>
#include <complex>

#include <warpcheck/reference/products.hpp>
#include <warpcheck/reference/sparse_results.hpp>

#include "trial.hpp"

namespace warpcheck::reference {
namespace {

using testing::ElementsAre;

/// LAPACK's old way: a running scale, by which each element is divided.
float norm_by_running_scale(const std::vector<float>& x, Arithmetic<float> in) {
  float scale = 0;
  float squares = 1;
  for (const float element : x) {
    const auto [smaller, larger] = std::minmax({scale, std::abs(element)});
    if (larger == 0) continue;
    const float ratio = in.over(smaller, larger);
    squares = larger > scale ? 1 + squares * in.times(ratio, ratio) : squares + ratio * ratio;
    scale = larger;
  }
  return scale * std::sqrt(squares);
}

float norm_by_hypot(const std::vector<float>& x) {
  float norm = 0;
  for (const float element : x) norm = std::hypot(norm, element);
  return norm;
}

TEST(NormBound, HoldsInFloat) {
  Random random(1);
  Scores scores;
  for (int trial = 0; trial < 600 * trial_seeds(); ++trial) {
    std::vector<float> x(1 + random.below(trial % 2 == 0 ? 4 : 300));
    const double scale = random.scale(100);
    for (float& each : x) each = static_cast<float>(scale * random.scale(trial % 20));
    // Each element of a rising vector changes the scale.
    if (trial % 3 == 0) std::ranges::sort(x);
    const Solution solution = norm2(converted<double>(x), in_float);
    scores.add("hypot", worst_ratio(solution, std::vector{norm_by_hypot(x)}));
    for (const Style style : styles)
      scores.add("scale", worst_ratio(solution, std::vector{norm_by_running_scale(x, {style})}));
  }
  scores.expect_all_within_bound();
}

TEST(NormBound, CatchesOneDroppedElement) {
  const Solution solution = norm2(std::vector<double>(1000, 1), in_float);
  EXPECT_GT(worst_ratio(solution, std::vector{std::sqrt(999.0F)}), 1);
}

TEST(ComplexSumBound, HoldsInFloat) {
  Random random(2);
  Scores scores;
  for (int trial = 0; trial < 600 * trial_seeds(); ++trial) {
    const auto part = [&] { return static_cast<float>(random.sign() * random.scale(trial % 12)); };
    std::vector<Complex> x;
    std::vector<Complex> y;
    std::vector<float> by_four(2);
    std::vector<float> by_three(2);
    for (int i = 0; i <= trial % 9; ++i) {
      const auto [a, b, c, d] = std::array{part(), part(), part(), part()};
      x.emplace_back(a, b);
      y.emplace_back(c, d);
      by_four = {by_four[0] + (a * c - b * d), by_four[1] + (a * d + b * c)};
      by_three = {by_three[0] + (a * c - b * d), by_three[1] + ((a + b) * (c + d) - a * c - b * d)};
    }
    scores.add("four products", worst_ratio(dot(x, y, in_float), by_four));
    scores.add("Gauss's three", worst_ratio(dot(x, y, in_float), by_three));
  }
  scores.expect_all_within_bound();
}

TEST(SparseReference, KeepsThePlaceOfTermsThatCancel) {
  const BlockMatrix left{2, 1, 1, {0, 2}, {0, 1}, {1, -1}};
  const BlockMatrix right{3, 1, 1, {0, 2, 3}, {2, 0, 2}, {5, 7, 5}};
  const auto [pattern, solution] = multiply(left, right, in_double);
  EXPECT_THAT(pattern.col_ind, ElementsAre(0, 2));
  EXPECT_THAT(solution.value, ElementsAre(7, 0));
}

TEST(SparseReference, ABlockThatIsOnlyMovedMustBeExact) {
  const BlockMatrix a{2, 1, 1, {0, 3}, {1, 0, 1}, {0.1, 0.2, 0.3}};
  EXPECT_THAT(summed(a, in_double).solution.bound, ElementsAre(0, testing::Gt(0)));
}

}  // namespace
}  // namespace warpcheck::reference
