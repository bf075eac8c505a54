#include <algorithm>
#include <cmath>

#include "device_test.hpp"

namespace warpcheck::kernels::tests {
namespace {

using testing::ElementsAre;

std::vector<double> solve(const Systems& systems, Pivoting pivoting) {
  DeviceVector<double> x(systems.rhs.size());
  DeviceBuffer workspace(tridiagonal_workspace_bytes<double>(systems.shape, pivoting));
  solve_tridiagonal(systems.batch(), systems.rhs, x, pivoting, workspace);
  return x.to_host();
}

TEST(Tridiagonal, SolvesTwoEquations) {
  const Systems systems{
      {2}, on_device({0, 3}), on_device({8, 8}), on_device({2, 0}), on_device({12, 19})};
  EXPECT_THAT(solve(systems, Pivoting::none), near({1, 2}));
  EXPECT_THAT(solve(systems, Pivoting::partial), near({1, 2}));
}

TEST(Tridiagonal, IgnoresCornersOnEveryPath) {
  for (const int n : {1, 4, 5, 177, 3072, 3073, 4097}) {
    const Systems systems = constant_systems(n, 2, 4, nan);
    EXPECT_THAT(solve(systems, Pivoting::none), near(constant_solutions(n, 2))) << n;
    EXPECT_THAT(solve(systems, Pivoting::partial), near(constant_solutions(n, 2))) << n;
  }
}

TEST(Tridiagonal, PivotsPastAZeroDiagonal) {
  for (const int n : {2, 38, 4000}) {
    EXPECT_THAT(solve(constant_systems(n, 2, 0), Pivoting::partial),
                near(constant_solutions(n, 2)));
  }
}

TEST(Tridiagonal, SingularSystemLeavesItsNeighbourUnharmed) {
  const Systems systems{
      {1, 2}, on_device({0, 0}), on_device({0, 2}), on_device({0, 0}), on_device({1, 6})};
  for (const Pivoting pivoting : {Pivoting::none, Pivoting::partial}) {
    const auto x = solve(systems, pivoting);
    EXPECT_FALSE(std::isfinite(x[0]));
    EXPECT_EQ(x[1], 3);
  }
}

TEST(Tridiagonal, WorkspaceIsUnderAByteAnEquation) {
  for (const Pivoting pivoting : {Pivoting::none, Pivoting::partial}) {
    EXPECT_EQ(tridiagonal_workspace_bytes<double>({3072, 1000}, pivoting), 0U);
    for (const std::int64_t n : {3073LL, 4097LL, 1LL << 33}) {
      EXPECT_LT(tridiagonal_workspace_bytes<double>({n, 3}, pivoting), std::size_t(3 * n));
    }
  }
}

TEST(Tridiagonal, RefusesShortArraysAndWorkspace) {
  Systems systems = constant_systems(5000, 1, 4);
  const auto x = systems.rhs.span();
  EXPECT_THAT([&] { solve_tridiagonal(systems.batch(), x, x, Pivoting::none, {}); },
              throws<InvalidArgument>("workspace has 0 bytes"));
  EXPECT_THAT([&] { solve_tridiagonal(systems.batch(), x, x.subspan(0, 9), Pivoting::none, {}); },
              throws<InvalidArgument>("x has 9 elements, but the shape needs 5000"));
  EXPECT_THAT([] { (TridiagonalShape{4, 2, 3}.extent()); }, throws<InvalidArgument>("stride is 3"));
}

TEST(Tridiagonal, RefusesExactlyThoseXThatShareAnElementWithAnInput) {
  // Two systems of n = 2 and stride 5 use elements 0, 1, 5 and 6 of an array. Each input in turn
  // begins at element 8 of one allocation, and x slides past it.
  const TridiagonalShape shape{2, 2, 5};
  const auto ones = on_device(std::vector<double>(7, 1));
  auto memory = on_device(std::vector<double>(23, 1));
  const auto from = [&](int first) { return memory.span().subspan(first, 7); };
  const auto refused = [&](const TridiagonalBatch<double>& a, DeviceSpan<const double> rhs,
                           const char* words) {
    std::vector<int> firsts;
    for (int first = 0; first <= 16; ++first) {
      try {
        solve_tridiagonal(a, rhs, from(first), Pivoting::none, {});
      } catch (const InvalidArgument& error) {
        EXPECT_THAT(error.what(), testing::HasSubstr(words));
        firsts.push_back(first);
      }
    }
    return firsts;
  };
  EXPECT_THAT(refused({shape, from(8), ones, ones}, ones, "x overlaps lower"),
              ElementsAre(3, 4, 8, 9, 13, 14));
  EXPECT_THAT(refused({shape, ones, from(8), ones}, ones, "x overlaps diag"),
              ElementsAre(2, 3, 4, 7, 8, 9, 12, 13, 14));
  EXPECT_THAT(refused({shape, ones, ones, from(8)}, ones, "x overlaps upper"),
              ElementsAre(2, 3, 7, 8, 12, 13));
  EXPECT_THAT(refused({shape, ones, ones, ones}, from(8), "x overlaps rhs"),
              ElementsAre(2, 3, 4, 7, 9, 12, 13, 14));
}

TEST(TridiagonalAtScale, JoinsMoreTilesThanItHasThreads) {
  constexpr int n = 3'000'001;
  for (const Pivoting pivoting : {Pivoting::none, Pivoting::partial}) {
    const auto x = solve(constant_systems(n, 1, 2.000001), pivoting);
    EXPECT_TRUE(
        std::all_of(x.begin(), x.end(), [](double x_i) { return std::abs(x_i - 1) < 1e-8; }));
  }
}

}  // namespace
}  // namespace warpcheck::kernels::tests
