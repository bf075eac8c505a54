#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include <warpcheck/kernels/ilu0.hpp>
#include <warpcheck/kernels/spmv.hpp>

#include "device_test.hpp"

namespace warpcheck::kernels::tests {
namespace {

using testing::ElementsAre;

std::vector<double> multiply(const HostMatrix& host, const std::vector<double>& x) {
  const auto a = host.upload();
  auto y = on_device(std::vector<double>(host.shape.rows(), nan));
  const auto device_x = on_device(x);
  spmv(1, a, device_x, 0, y);
  return y.to_host();
}

TEST(Spmv, RoutesEachProductToItsOwnRow) {
  HostMatrix a{{1, 2, 2, 5, 5}, {0, 2}, {0, 1}, std::vector<double>(50)};
  a.values[30] = 7;
  EXPECT_THAT(multiply(a, {0, 0, 0, 0, 0, 2, 0, 0, 0, 0}), ElementsAre(0, 14, 0, 0, 0));
}

TEST(Spmv, TakesColumnMajorRectangularOneBasedBlocks) {
  const HostMatrix a{
      {2, 2, 1, 2, 3, BlockLayout::column_major, 1}, {1, 2, 2}, {2}, {1, 4, 2, 5, 3, 6}};
  EXPECT_THAT(multiply(a, {nan, nan, nan, 1, 10, 100}), ElementsAre(321, 654, 0, 0));
}

TEST(Spmv, ScalesYWhenThereAreNoColumns) {
  const auto a = HostMatrix{{1, 0, 0}, {0, 0}}.upload();
  auto y = on_device({3});
  spmv(5, a, {}, 2, y);
  EXPECT_THAT(y.to_host(), ElementsAre(6));
}

/// `rows` rows of `length` blocks, but for the middle one, which has 300.
HostMatrix with_one_long_row(int rows, int length, int n_var, int n_eqn) {
  HostMatrix a{{rows, 300, 0, n_var, n_eqn}, {0}};
  for (int row = 0; row < rows; ++row) {
    for (int i = 0; i < (row == rows / 2 ? 300 : length); ++i) a.col_ind.push_back((row + i) % 300);
    a.row_ptr.push_back(a.col_ind.size());
  }
  a.shape.blocks = a.col_ind.size();
  a.values = random_values(a.shape.values(), 1);
  return a;
}

TEST(Spmv, EveryMappingSharesOutALongRowAndRepeatsItsBits) {
  std::vector<HostMatrix> matrices{with_one_long_row(70, 12, 1, 1), with_one_long_row(70, 2, 3, 2),
                                   with_one_long_row(3, 2, 2, 13)};
  for (int n = 1; n <= 8; ++n) matrices.push_back(with_one_long_row(70, 2, n, n));
  for (const HostMatrix& a : matrices) {
    const auto x = random_values(a.shape.cols(), 2);
    const auto y = multiply(a, x);
    EXPECT_THAT(y, near(times(a, x), 1e-12)) << a.shape.n_var << "x" << a.shape.n_eqn;
    EXPECT_EQ(multiply(a, x), y);
  }
}

TEST(Spmv, RefusesWrongLengthsAndOverlap) {
  const auto a = banded(2, 2, {0}, 1).upload();
  DeviceVector<double> three(3);
  DeviceVector<double> four(4);
  EXPECT_THAT([&] { spmv(1, a, three, 0, four); },
              throws<InvalidArgument>("x has 3 elements, but the shape needs 4"));
  EXPECT_THAT([&] { spmv(1, a, four, 0, four); }, throws<InvalidArgument>("y overlaps x"));
}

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
  for (const int n : {1, 4, 5, 177, 2049, 4097}) {
    const Systems systems = constant_systems(n, 2, 4, nan);
    EXPECT_THAT(solve(systems, Pivoting::none), near(constant_solutions(n, 2))) << n;
    EXPECT_THAT(solve(systems, Pivoting::partial), near(constant_solutions(n, 2))) << n;
  }
}

TEST(Tridiagonal, PivotsPastAZeroDiagonal) {
  for (const int n : {2, 38, 3000}) {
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
    EXPECT_EQ(tridiagonal_workspace_bytes<double>({2048, 1000}, pivoting), 0U);
    for (const std::int64_t n : {2049LL, 4097LL, 1LL << 33}) {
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

TEST(TridiagonalAtScale, JoinsMoreTilesThanItHasThreads) {
  constexpr int n = 3'000'001;
  for (const Pivoting pivoting : {Pivoting::none, Pivoting::partial}) {
    const auto x = solve(constant_systems(n, 1, 2.000001), pivoting);
    EXPECT_TRUE(
        std::all_of(x.begin(), x.end(), [](double x_i) { return std::abs(x_i - 1) < 1e-8; }));
  }
}

std::vector<double> precondition(Ilu0<double>& ilu0, const std::vector<double>& rhs) {
  auto x = on_device(rhs);
  ilu0.apply(x, x);
  return x.to_host();
}

Ilu0<double> factor(const HostMatrix& a) {
  return Ilu0<double>::from_host(a.shape, a.row_ptr.data(), a.col_ind.data(), a.values.data());
}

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

/// Capture fails on any allocation or synchronization.
TEST(Graph, HoldsEveryHotCall) {
  constexpr int n = 4100;
  const HostMatrix host = banded(n / 4, 4, {-200, 0, 200}, 1);
  auto a = host.upload();
  Systems systems = constant_systems(n, 1, 4);
  Ilu0<double> ilu0(a.pattern());
  DeviceBuffer workspace(tridiagonal_workspace_bytes<double>(systems.shape, Pivoting::none));
  DeviceVector<double> ones(n);
  DeviceVector<double> x(n);

  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  solve_tridiagonal(systems.batch(), systems.rhs, ones, Pivoting::none, workspace, stream);
  spmv(1, a, ones, 0, device_span(x.data(), n), stream);
  ilu0.update_async(a.values(), stream);
  ilu0.apply(x, x, stream);
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphInstantiate(&executable, graph, 0), cudaSuccess);

  for (const unsigned seed : {2, 3}) {
    const HostMatrix changed = banded(n / 4, 4, {-200, 0, 200}, seed);
    const std::vector<double> poison(n, nan);
    copy(host_span(changed.values), a.values(), stream);
    copy(host_span(poison), x.span(), stream);
    ASSERT_EQ(cudaGraphLaunch(executable, stream), cudaSuccess);
    ilu0.check_pivots(stream);
    EXPECT_THAT(x.to_host(stream), near(constant_solutions(n, 1)));
  }
  EXPECT_EQ(cudaGraphExecDestroy(executable), cudaSuccess);
  EXPECT_EQ(cudaGraphDestroy(graph), cudaSuccess);
  EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
}

}  // namespace
}  // namespace warpcheck::kernels::tests
