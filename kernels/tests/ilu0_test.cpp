#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include <warpcheck/kernels/ilu0.hpp>

#include "device_test.hpp"

namespace warpcheck::kernels::tests {
namespace {

using testing::ElementsAre;

Ilu0<double> factor(const HostMatrix& a) { return made_from<Ilu0<double>>(a); }

TEST(Ilu0, DropsFill) {
  // L U = [[2, 2, 2], [1, 3, 1], [1, 1, 3]], which has two entries that A lacks.
  auto ilu0 = factor({{3, 3, 7}, {0, 3, 5, 7}, {2, 0, 1, 1, 0, 0, 2}, {2, 2, 2, 3, 1, 1, 3}});
  EXPECT_THAT(precondition(ilu0, {12, 10, 12}), near({1, 2, 3}));
  EXPECT_EQ(ilu0.levels(), 4);
}

TEST(Ilu0, IsExactWhereThereIsNoFill) {
  std::vector<int> wide(81);
  std::iota(wide.begin(), wide.end(), -40);
  std::vector<HostMatrix> matrices{banded(45, 1, wide, 1)};
  for (const int n : {1, 2, 3, 4, 5, 6, 7, 8, 9, 32}) {
    matrices.push_back(banded(n < 32 ? 20 : 4, n, {-3, 0, 3}, n));
    matrices.push_back(banded(n < 32 ? 10 : 3, n, {-4, -3, -2, -1, 0, 1, 2, 3, 4}, n));
  }
  for (const HostMatrix& a : matrices) {
    const auto x = random_values(a.shape.rows(), 0);
    auto ilu0 = factor(a);
    EXPECT_THAT(precondition(ilu0, times(a, x)), near(x)) << a.shape.n_var;
  }
}

TEST(Ilu0, FollowsUpdatesAndRelaxation) {
  auto ilu0 = factor({{2, 2, 3}, {0, 1, 3}, {0, 0, 1}, {2, 1, 2}});
  EXPECT_THAT(precondition(ilu0, {2, 3}), ElementsAre(1, 1));
  const std::vector<double> doubled{4, 2, 4};
  ilu0.update(host_span(doubled));
  EXPECT_THAT(precondition(ilu0, {2, 3}), ElementsAre(0.5, 0.5));
  ilu0.set_relaxation(3);
  EXPECT_THAT(precondition(ilu0, {2, 3}), ElementsAre(1.5, 1.5));
}

TEST(Ilu0, HoldsNoMoreMemoryThanDocumented) {
  // Blocks below the diagonal, and levels of one row, cost the most.
  const HostMatrix a = banded(50, 2, {-4, -3, -2, -1, 0, 1}, 1);
  const std::size_t values = (a.shape.values() + 2 * a.shape.rows()) * sizeof(double);
  const std::size_t bytes = factor(a).device_bytes();
  EXPECT_GT(bytes, values);
  EXPECT_LE(bytes, values + 36 * a.shape.blocks + 72 * a.shape.block_rows);
}

TEST(Ilu0, NamesTheBlockRowAtFault) {
  EXPECT_THAT([] { factor({{2, 2, 3}, {0, 2, 3}, {0, 1, 0}, {2, 1, 1}}); },
              throws<Breakdown>("block row 1 has no diagonal block"));
  EXPECT_THAT([] { factor({{1, 1, 1, 2, 2}, {0, 1}, {0}, {49, 3, 49, 3}}); },
              throws<Breakdown>("block row 0 has a zero pivot"));
  EXPECT_THAT([] { factor({{2, 2, 3}, {0, 1, 3}, {0, 1, 1}, {1, 1, 1}}); },
              throws<InvalidArgument>("repeats a column in block row 1"));
  EXPECT_THAT([] { factor({{1, 2, 1}, {0, 1}, {0}, {1}}); }, throws<InvalidArgument>("square"));
}

TEST(Ilu0, RefusesToApplyWithoutFactors) {
  const auto a = HostMatrix{{2, 2, 4}, {0, 2, 4}, {0, 1, 0, 1}, {1, 1, 1, 1}}.upload();
  Ilu0<double> ilu0(a.pattern());
  EXPECT_THAT([&] { precondition(ilu0, {2, 3}); }, throws<Error>("no factors"));
  EXPECT_THAT([&] { ilu0.update(a.values()); }, throws<Breakdown>("block row 1 has a zero pivot"));
  EXPECT_THAT([&] { precondition(ilu0, {2, 3}); }, throws<Error>("no factors"));
  const auto regular = on_device({1, 1, 1, 2});
  ilu0.update(regular.span());
  EXPECT_THAT(precondition(ilu0, {2, 3}), ElementsAre(1, 1));
}

TEST(Ilu0, RefusesWrongLengthsAndPartialOverlap) {
  auto ilu0 = factor({{2, 2, 2}, {0, 1, 2}, {0, 1}, {1, 1}});
  auto three = on_device({1, 1, 1});
  const auto two = three.span().subspan(0, 2);
  EXPECT_THAT([&] { ilu0.update(three); }, throws<InvalidArgument>("values has 3 elements"));
  EXPECT_THAT([&] { ilu0.apply(three, two); }, throws<InvalidArgument>("rhs has 3 elements"));
  EXPECT_THAT([&] { ilu0.apply(two, three); }, throws<InvalidArgument>("x has 3 elements"));
  EXPECT_THAT([&] { ilu0.apply(two, three.span().subspan(1, 2)); },
              throws<InvalidArgument>("x overlaps rhs in part"));
}

TEST(Ilu0, NoNanStallsTheSolve) {
  double all_ones = 0;
  std::memset(&all_ones, 0xff, sizeof all_ones);
  auto ilu0 = factor({{2, 2, 4}, {0, 2, 4}, {0, 1, 0, 1}, {1, 1, 1, 2}});
  EXPECT_THAT(precondition(ilu0, {all_ones, 3}), testing::Each(testing::IsNan()));
  EXPECT_THAT(precondition(ilu0, {2, 3}), ElementsAre(1, 1));
}

/// Blocks that share cache sectors show a missing acquire, which only hardware has caches for.
TEST(Ilu0AtScale, NeverReadsAStaleFactor) {
  for (const int n : {1, 3, 5}) {
    const HostMatrix hosts[] = {banded(100'000, n, {-500, 0, 500}, 1),
                                banded(100'000, n, {-500, 0, 500}, 2)};
    const BlockMatrix<double> matrices[] = {hosts[0].upload(), hosts[1].upload()};
    const auto x = random_values(hosts[0].shape.rows(), 0);
    const std::vector<double> rhs[] = {times(hosts[0], x), times(hosts[1], x)};
    const auto close = [](double a, double b) { return std::abs(a - b) < 1e-14; };
    Ilu0<double> ilu0(matrices[0].pattern());
    for (int round = 0; round < 20; ++round) {
      ilu0.update(matrices[round % 2].values());
      ASSERT_TRUE(std::ranges::equal(precondition(ilu0, rhs[round % 2]), x, close)) << n;
    }
  }
}

}  // namespace
}  // namespace warpcheck::kernels::tests
