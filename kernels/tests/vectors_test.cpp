#include <warpcheck/kernels/vectors.hpp>

#include "device_test.hpp"

namespace warpcheck::kernels::tests {
namespace {

using testing::ElementsAre;

TEST(Norm2, SurvivesSquaresThatDoNotFit) {
  DeviceBuffer workspace(reduction_workspace_bytes);
  DeviceVector<double> result(1);
  for (const double scale : {0x1p-1060, 0x1p-600, 1.0, 0x1p600, 0x1p1020}) {
    const auto x = on_device({3 * scale, 0, -4 * scale});
    norm2(x, result, workspace);
    EXPECT_THAT(result.to_host(), ElementsAre(5 * scale));
  }
}

TEST(Dot, RepeatsItsBitsAndRefusesAShortWorkspace) {
  DeviceBuffer workspace(reduction_workspace_bytes);
  const auto x = on_device(random_values(30'001, 1));
  DeviceVector<double> first(1);
  DeviceVector<double> second(1);
  dot(x, x, first, workspace);
  dot(x, x, second, workspace);
  EXPECT_THAT(first.to_host(), near({10'000}, 200));
  EXPECT_EQ(first.to_host(), second.to_host());
  DeviceBuffer small(8);
  EXPECT_THAT([&] { dot(x, x, first, small); }, throws<InvalidArgument>("workspace"));
}

TEST(Axpby, TakesYItselfForX) {
  auto y = on_device({1, 2, 3});
  axpby(2, y, 3, y);
  EXPECT_THAT(y.to_host(), ElementsAre(5, 10, 15));
}

}  // namespace
}  // namespace warpcheck::kernels::tests
