#include <warpcheck/kernels/dilu.hpp>

#include "device_test.hpp"

namespace warpcheck::kernels::tests {
namespace {

Dilu<double> dilu_of(const HostMatrix& a) { return made_from<Dilu<double>>(a); }

TEST(Dilu, ChangesOnlyTheDiagonal) {
  //     [2 2 4]                      [2 2 4]
  // A = [1 3 2],  D = (2, 2, 1), M = [1 3 4],  and M [1; 2; 3] = [18; 19; 26].
  //     [2 1 6]                      [2 3 6]
  auto dilu =
      dilu_of({{3, 3, 9}, {0, 3, 6, 9}, {0, 1, 2, 0, 1, 2, 0, 1, 2}, {2, 2, 4, 1, 3, 2, 2, 1, 6}});
  EXPECT_THAT(precondition(dilu, {18, 19, 26}), near({1, 2, 3}));
  EXPECT_EQ(dilu.levels(), 6);
}

TEST(Dilu, ABlockWithNoMirrorLeavesTheDiagonalAlone) {
  //     [2 . 4]                      [2 . 4]
  // A = [1 3 .],  D = (2, 3, 5), M = [1 3 2],  and M [1; 2; 3] = [14; 13; 17].
  //     [. 1 5]                      [. 1 5]
  auto dilu = dilu_of({{3, 3, 6}, {0, 2, 4, 6}, {2, 0, 0, 1, 1, 2}, {4, 2, 1, 3, 1, 5}});
  EXPECT_THAT(precondition(dilu, {14, 13, 17}), near({1, 2, 3}));
}

TEST(Dilu, IsExactForABlockTridiagonalMatrix) {
  for (const int n : {1, 2, 5, 8, 9, 32}) {
    const HostMatrix a = banded(n < 32 ? 20 : 3, n, {-1, 0, 1}, n);
    const auto x = random_values(a.shape.rows(), 0);
    auto dilu = dilu_of(a);
    EXPECT_THAT(precondition(dilu, times(a, x)), near(x)) << n;
  }
}

TEST(Dilu, NamesTheRowWhosePivotCancels) {
  // D = (2, 2, 0), while the last pivot of ILU0 is 1.
  EXPECT_THAT(
      [] {
        dilu_of(
            {{3, 3, 9}, {0, 3, 6, 9}, {0, 1, 2, 0, 1, 2, 0, 1, 2}, {2, 2, 4, 1, 3, 2, 2, 1, 5}});
      },
      throws<Breakdown>("block row 2 has a zero pivot"));
}

TEST(Dilu, HoldsNoMoreMemoryThanDocumented) {
  const HostMatrix a = banded(50, 2, {-4, -3, -2, -1, 0, 1}, 1);
  const std::size_t values = (a.shape.values() + 2 * a.shape.rows()) * sizeof(double);
  const std::size_t bytes = dilu_of(a).device_bytes();
  EXPECT_GT(bytes, values);
  EXPECT_LE(bytes, values + 20 * a.shape.blocks + 72 * a.shape.block_rows);
}

}  // namespace
}  // namespace warpcheck::kernels::tests
