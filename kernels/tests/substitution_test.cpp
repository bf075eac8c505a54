#include <warpcheck/kernels/block_tridiagonal.hpp>
#include <warpcheck/kernels/lu_sgs.hpp>
#include <warpcheck/kernels/triangular.hpp>

#include "device_test.hpp"

namespace warpcheck::kernels::tests {
namespace {

HostMatrix two_by_two() { return {{2, 2, 4}, {0, 2, 4}, {0, 1, 0, 1}, {2, 2, 1, 2}}; }

TEST(TriangularSolver, IgnoresTheOtherTriangle) {
  const auto a = two_by_two().upload();
  TriangularSolver<double> lower(a, Triangle::lower);
  TriangularSolver<double> unit_upper(a, Triangle::upper, Diagonal::unit);
  EXPECT_THAT(precondition(lower, {2, 5}), near({1, 2}));
  EXPECT_THAT(precondition(unit_upper, {5, 2}), near({1, 2}));
}

TEST(LuSgs, LeavesTheDiagonalAsItIs) {
  // M = [2 2; 1 3].
  auto m = made_from<LuSgs<double>>(two_by_two());
  EXPECT_THAT(precondition(m, {6, 7}), near({1, 2}));
}

TEST(BlockTridiagonal, ASingularSystemLeavesTheOthersUnharmed) {
  const BlockTridiagonalShape shape{{2, 2}, 1};
  const auto lower = on_device({nan, 1, nan, 1});
  const auto diag = on_device({0, 2, 2, 2});
  const auto upper = on_device({1, nan, 1, nan});
  auto x = on_device({1, 1, 4, 5});
  DeviceVector<double> workspace(shape.workspace_size());
  solve_block_tridiagonal({shape, lower, diag, upper}, x, x, workspace);
  EXPECT_THAT(x.to_host(), testing::ElementsAre(testing::IsNan(), testing::IsNan(),
                                                testing::DoubleEq(1), testing::DoubleEq(2)));
  EXPECT_THAT([&] { solve_block_tridiagonal({shape, lower, diag, upper}, x, x, x); },
              throws<InvalidArgument>("workspace overlaps"));
}

}  // namespace
}  // namespace warpcheck::kernels::tests
