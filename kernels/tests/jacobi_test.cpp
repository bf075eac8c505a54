#include <warpcheck/kernels/jacobi.hpp>

#include "device_test.hpp"

namespace warpcheck::kernels::tests {
namespace {

using testing::ElementsAre;

Jacobi<double> jacobi_of(const HostMatrix& a) { return made_from<Jacobi<double>>(a); }

std::vector<double> inverses_of(const Jacobi<double>& jacobi) {
  return DeviceVector<double>(jacobi.inverses()).to_host();
}

/// The diagonal blocks are [[2, 1], [4, 3]] and [[4, 0], [2, 1]]. No other block may be read.
HostMatrix two_blocks() {
  return {{2, 2, 3, 2, 2}, {0, 2, 3}, {1, 0, 1}, {nan, nan, nan, nan, 2, 1, 4, 3, 4, 0, 2, 1}};
}

TEST(Jacobi, InvertsAndAppliesTheDiagonalBlocks) {
  auto jacobi = jacobi_of(two_blocks());
  EXPECT_THAT(inverses_of(jacobi), ElementsAre(1.5, -0.5, -2, 1, 0.25, 0, -0.5, 1));
  EXPECT_THAT(precondition(jacobi, {4, 10, 12, 10}), ElementsAre(1, 2, 3, 4));
  jacobi.set_relaxation(0.5);
  EXPECT_THAT(precondition(jacobi, {4, 10, 12, 10}), ElementsAre(0.5, 1, 1.5, 2));
  EXPECT_EQ(jacobi.device_bytes(), 8 * sizeof(double) + 3 * sizeof(unsigned));
}

TEST(Jacobi, KeepsTheLayoutOfTheMatrix) {
  HostMatrix a = two_blocks();
  a.shape.layout = BlockLayout::column_major;
  auto jacobi = jacobi_of(a);
  EXPECT_THAT(inverses_of(jacobi), ElementsAre(1.5, -0.5, -2, 1, 0.25, 0, -0.5, 1));
  EXPECT_THAT(precondition(jacobi, {10, 7, 20, 4}), ElementsAre(1, 2, 3, 4));
}

TEST(Jacobi, IsExactForABlockDiagonalMatrixOfEverySize) {
  for (int n = 1; n <= max_block_size; ++n) {
    const HostMatrix a = banded(n <= 8 ? 300 / n : 4, n, {0}, n);
    const auto x = random_values(a.shape.rows(), 0);
    auto jacobi = jacobi_of(a);
    EXPECT_THAT(precondition(jacobi, times(a, x)), near(x)) << n;
  }
}

TEST(Jacobi, AnUpdateRewritesTheInversesWhereTheyAre) {
  auto jacobi = jacobi_of({{2, 2, 2}, {0, 1, 2}, {0, 1}, {2, 4}});
  const DeviceSpan<const double> inverses = jacobi.inverses();
  const auto values = on_device({8, -1});
  jacobi.update(values);
  EXPECT_THAT(DeviceVector<double>(inverses).to_host(), ElementsAre(0.125, -1));
}

TEST(Jacobi, NamesTheBlockRowAtFault) {
  EXPECT_THAT([] { jacobi_of({{2, 2, 3}, {0, 2, 3}, {0, 1, 0}, {2, 1, 1}}); },
              throws<Breakdown>("block row 1 has no diagonal block"));
  EXPECT_THAT([] { jacobi_of({{3, 3, 3}, {0, 1, 2, 3}, {0, 1, 2}, {1, 0, 0}}); },
              throws<Breakdown>("block row 1 has a zero pivot"));
  EXPECT_THAT([] { jacobi_of({{2, 2, 3}, {0, 1, 3}, {0, 1, 1}, {1, 1, 1}}); },
              throws<InvalidArgument>("repeats a column in block row 1"));
}

TEST(Jacobi, HasNoInversesUntilAnUpdateSucceeds) {
  const auto a = HostMatrix{{1, 1, 1}, {0, 1}, {0}, {0}}.upload();
  Jacobi<double> jacobi(a.pattern());
  EXPECT_THAT([&] { jacobi.inverses(); }, throws<Error>("no factors"));
  EXPECT_THROW(jacobi.update(a.values()), Breakdown);
  EXPECT_THAT([&] { jacobi.inverses(); }, throws<Error>("no factors"));
}

}  // namespace
}  // namespace warpcheck::kernels::tests
