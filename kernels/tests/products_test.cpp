#include <warpcheck/kernels/spmm.hpp>
#include <warpcheck/kernels/spmv.hpp>

#include "device_test.hpp"

namespace warpcheck::kernels::tests {
namespace {

using testing::ElementsAre;

TEST(TransposedSpmv, TakesNewValuesWithOneAnalysis) {
  const auto a = HostMatrix{{2, 3, 4}, {0, 2, 4}, {0, 1, 1, 2}, {1, 2, 3, 5}}.upload();
  const TransposedSpmv product(a.pattern());
  const auto x = on_device({1, 2});
  auto y = on_device({nan, nan, nan});
  product.multiply(1, a.values(), x, 0, y);
  EXPECT_THAT(y.to_host(), ElementsAre(1, 8, 10));
  const auto ones = on_device({1, 1, 1, 1});
  product.multiply(2, ones, x, -1, y);
  EXPECT_THAT(y.to_host(), ElementsAre(1, -2, -6));
  EXPECT_THAT([&] { product.multiply(1, ones, y, 0, y); },
              throws<InvalidArgument>("x has 3 elements, but the shape needs 2"));
}

TEST(Spmm, LeavesWhatLiesBetweenTheColumns) {
  const auto a = HostMatrix{{1, 2, 2}, {0, 2}, {0, 1}, {2, 3}}.upload();
  const auto x = on_device({1, 10, nan, 2, 20});
  auto y = on_device({nan, 7, nan});
  spmm(1, a, {x, 2, 3}, 0, {y, 2, 2});
  EXPECT_THAT(y.to_host(), ElementsAre(32, 7, 64));
  EXPECT_THAT([&] { spmm(1, a, {x, 2, 1}, 0, {y, 2, 2}); }, throws<InvalidArgument>("ldx"));
  EXPECT_THAT([&] { spmm(1, a, {x, 2, 3}, 0, {y, 2, 3}); }, throws<InvalidArgument>("y has 3"));
}

}  // namespace
}  // namespace warpcheck::kernels::tests
