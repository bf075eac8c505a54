#include <warpcheck/kernels/sparse_results.hpp>

#include "device_test.hpp"

namespace warpcheck::kernels::tests {
namespace {

using testing::ElementsAre;

std::vector<double> values_of(const BlockMatrix<double>& a) {
  DeviceVector<double> values(a.shape().values());
  copy(a.values(), DeviceSpan<double>(values));
  return values.to_host();
}

TEST(SparseResults, KeepThePlaceOfTermsThatCancel) {
  const auto left = HostMatrix{{1, 2, 2}, {0, 2}, {0, 1}, {1, -1}}.upload();
  const auto right = HostMatrix{{2, 3, 3}, {0, 2, 3}, {2, 0, 2}, {5, 7, 5}}.upload();
  EXPECT_THAT(values_of(spgemm(left.view(), right.view())), ElementsAre(7, 0));
  EXPECT_THAT(values_of(spadd(right.view(), right.view())), ElementsAre(14, 10, 10));
}

TEST(SparseResults, AssembleTripletsThatCountFromOne) {
  BlockShape shape{2, 2, 3};
  shape.index_base = 1;
  const DeviceVector<int> rows(std::vector<int>{2, 1, 2});
  const DeviceVector<int> columns(std::vector<int>{1, 2, 1});
  const auto values = on_device({3, 5, 4});
  const auto a = assemble(shape, rows.data(), columns.data(), values.data());
  EXPECT_THAT(values_of(a), ElementsAre(5, 7));
  EXPECT_THAT(values_of(transpose(a.view())), ElementsAre(7, 5));
}

TEST(SparseResults, RefuseShapesThatDoNotFitAndColumnsOutOfRange) {
  const auto wide = HostMatrix{{1, 2, 1}, {0, 1}, {1}, {1}}.upload();
  const auto tall = transpose(wide.view());
  EXPECT_THROW(spgemm(wide.view(), wide.view()), InvalidArgument);
  EXPECT_THROW(spadd(wide.view(), tall.view()), InvalidArgument);
  const DeviceVector<int> indices(std::vector<int>{2});
  const auto one = on_device({1});
  EXPECT_THROW(assemble({3, 2, 1}, indices.data(), indices.data(), one.data()), InvalidArgument);
}

}  // namespace
}  // namespace warpcheck::kernels::tests
