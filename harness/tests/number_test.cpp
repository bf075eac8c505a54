// The bound that a declared operation gets, against other ways to compute the same in float.

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include <warpcheck/number.hpp>

#include "model/random.hpp"

namespace warpcheck {
namespace {

using Floats = std::vector<float>;

Floats drawn(int64_t count, Random& random) {
  const std::vector<double> values = random.near_ones(count);
  return {values.begin(), values.end()};
}

long double error_over_bound(float got, const Number& expected) {
  return std::abs(got - expected.value()) / expected.error();
}

TEST(Number, CoversEveryOrderOfASumAndNotADroppedTerm) {
  Random random(1);
  for (const int64_t count : {2, 3, 10, 300}) {
    const Floats a = drawn(count, random);
    const Floats x = drawn(count, random);
    Number expected;
    for (int64_t i = 0; i < count; ++i) expected += Number::input(a[i]) * Number::input(x[i]);

    Floats terms(count);
    std::ranges::transform(a, x, terms.begin(), std::multiplies());
    std::ranges::sort(terms);  // The worst order: no term cancels until the last.
    EXPECT_LE(error_over_bound(std::accumulate(terms.begin(), terms.end(), 0.0F), expected), 1);
    EXPECT_GT(error_over_bound(std::accumulate(terms.begin() + 1, terms.end(), 0.0F), expected), 4);
  }
}

TEST(Number, CoversAFactorThatIsMovedIntoASum) {
  Random random(2);
  for (int trial = 0; trial < 1'000; ++trial) {
    const Floats v = drawn(4, random);
    const auto at = [&](int i) { return Number::input(v[i]); };
    const Number expected = at(0) * (at(1) - at(2)) / at(3);
    const float reciprocal = 1 / v[3];
    EXPECT_LE(error_over_bound(v[0] * reciprocal * v[1] - v[0] * v[2] * reciprocal, expected), 4);
  }
}

TEST(Number, SmallIntegersAreExact) {
  EXPECT_EQ((Number::input(7) * 3 - Number::input(20)).error(), 0);
  EXPECT_GT((Number::input(0x1p24) + 1).error(), 0);
}

TEST(Number, WhatMayOverflowOrDivideByZeroHasNoBound) {
  EXPECT_EQ((Number::input(0x1p100) * Number::input(0x1p30)).error(), HUGE_VALL);
  EXPECT_EQ((1 / (Number(0.1) * 3 - 0.3)).error(), HUGE_VALL);
}

TEST(Number, ABranchThatRoundingDecidesIsNoted) {
  Number::arithmetic.undecided = false;
  EXPECT_TRUE(Number::input(0.5) < Number::input(0.75));
  EXPECT_FALSE(Number::arithmetic.undecided);
  static_cast<void>(Number(0.1) * 3 < 0.3);
  EXPECT_TRUE(Number::arithmetic.undecided);
}

}  // namespace
}  // namespace warpcheck
