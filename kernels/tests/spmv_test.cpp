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

/// Three long rows among many that are empty, so that the mappings for meshes take it.
HostMatrix with_very_long_rows(int n) {
  const int longest = 140'000 / n;
  HostMatrix a{{longest / 50, longest, 0, n, n}, {0}};
  for (const int length : {700, 257, longest}) {
    for (int i = 0; i < length; ++i) a.col_ind.push_back(i);
    a.row_ptr.push_back(a.col_ind.size());
  }
  a.row_ptr.resize(a.shape.block_rows + 1, a.row_ptr.back());
  a.shape.blocks = a.col_ind.size();
  a.values = random_values(a.shape.values(), 1);
  return a;
}

TEST(Spmv, AWorkspaceSpreadsVeryLongRowsAndMustBeLongEnough) {
  for (int n = 1; n <= 9; ++n) {
    const HostMatrix host = with_very_long_rows(n);
    const auto host_x = random_values(host.shape.cols(), 2);
    const auto a = host.upload();
    const auto x = on_device(host_x);
    DeviceVector<double> y(host.shape.rows());
    DeviceVector<double> workspace(spmv_workspace_size(host.shape));
    spmv(1, a, x, 0, y, workspace, nullptr);
    EXPECT_THAT(y.to_host(), near(times(host, host_x), 1e-9)) << n;

    DeviceVector<double> too_short(workspace.size() - 1);
    EXPECT_THAT([&] { spmv(1, a, x, 0, y, too_short, nullptr); },
                throws<InvalidArgument>("workspace"));
  }
}

TEST(Spmv, RefusesWrongLengthsAndOverlap) {
  auto a = banded(2, 2, {0}, 1).upload();
  DeviceVector<double> three(3);
  DeviceVector<double> four(4);
  EXPECT_THAT([&] { spmv(1, a, three, 0, four); },
              throws<InvalidArgument>("x has 3 elements, but the shape needs 4"));
  EXPECT_THAT([&] { spmv(1, a, four, 0, four); }, throws<InvalidArgument>("y overlaps x"));
  EXPECT_THAT([&] { spmv(1, a, four, 0, a.values().subspan(4, 4)); },
              throws<InvalidArgument>("y overlaps values"));
}

}  // namespace
}  // namespace warpcheck::kernels::tests
