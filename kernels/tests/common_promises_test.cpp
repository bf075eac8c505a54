// What all operations promise.
#include <algorithm>
#include <numeric>

#include <warpcheck/kernels/dilu.hpp>
#include <warpcheck/kernels/ilu0.hpp>
#include <warpcheck/kernels/jacobi.hpp>
#include <warpcheck/kernels/spmv.hpp>

#include "device_test.hpp"

namespace warpcheck::kernels::tests {
namespace {

/// Capture fails on any allocation or synchronization.
TEST(Graph, HoldsEveryHotCall) {
  constexpr int n = 4100;
  const HostMatrix host = banded(n / 4, 4, {-200, 0, 200}, 1);
  auto a = host.upload();
  Systems systems = constant_systems(n, 1, 4);
  Ilu0<double> ilu0(a.pattern());
  Dilu<double> dilu(a.pattern());
  auto d = banded(n / 4, 4, {0}, 1).upload();
  Jacobi<double> jacobi(d.pattern());
  DeviceVector<double> y(n);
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
  spmv(1, a, x, 0, y, stream);
  dilu.update_async(a.values(), stream);
  dilu.apply(y, x, stream);
  spmv(1, d, x, 0, y, stream);
  jacobi.update_async(d.values(), stream);
  jacobi.apply(y, x, stream);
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

/// Fills `array` with copies of `unit`.
void repeat(const std::vector<float>& unit, DeviceSpan<float> array) {
  copy(host_span(unit), array.subspan(0, unit.size()));
  for (std::size_t done = unit.size(); done < array.size(); done *= 2) {
    const std::size_t count = std::min(done, array.size() - done);
    copy(array.subspan(0, count), array.subspan(done, count));
  }
}

float last_of(DeviceSpan<float> array) {
  return DeviceVector<float>(array.subspan(array.size() - 1, 1)).to_host()[0];
}

class OffsetsAtScale : public testing::Test {
 protected:
  static constexpr std::int64_t two_to_31 = std::int64_t{1} << 31;

  void SetUp() override {
    std::size_t available = 0;
    std::size_t total = 0;
    ASSERT_EQ(cudaMemGetInfo(&available, &total), cudaSuccess);
    if (available < std::size_t{30} << 30) GTEST_SKIP() << "needs 30 GiB of device memory";
  }
};

TEST_F(OffsetsAtScale, BlocksLiePastTwoToThe31) {
  for (const int n : {8, 32}) {
    // A is twice the identity, but for its last entry.
    const int rows = two_to_31 / n / n + 1;
    std::vector<int> counting(rows + 1);
    std::iota(counting.begin(), counting.end(), 0);
    const DeviceVector<int> indices(counting);
    const BlockShape shape{rows, rows, rows, n, n};
    std::vector<float> block(static_cast<std::size_t>(n) * n);
    for (int r = 0; r < n; ++r) block[r * n + r] = 2;
    DeviceVector<float> values(shape.values());
    repeat(block, values);
    repeat({4}, values.span().subspan(values.size() - 1, 1));
    const auto a =
        BlockMatrixView<float>::from_device(shape, indices.data(), indices.data(), values.data());

    DeviceVector<float> x(shape.rows());
    DeviceVector<float> y(shape.rows());
    repeat({3}, x);
    spmv(1, a, x, 0, y);
    EXPECT_EQ(last_of(y), 12) << n;
    Ilu0<float>(a).apply(x, y);
    EXPECT_EQ(last_of(y), 0.75) << n;
    repeat({8}, x);
    Jacobi<float>(a).apply(x, y);
    EXPECT_EQ(last_of(y), 2) << n;
  }
}

TEST_F(OffsetsAtScale, SystemsLiePastTwoToThe31) {
  // The four arrays are interleaved, and each system is the single equation 2 x = 6.
  const TridiagonalShape shape{1, 3, two_to_31 / 2};
  DeviceVector<float> arrays(shape.extent() + 3);
  repeat({0, 2, 0, 6}, arrays);
  const auto array = [&](int first) { return arrays.span().subspan(first, shape.extent()); };
  solve_tridiagonal({shape, array(0), array(1), array(2)}, array(3), array(3), Pivoting::none, {});
  EXPECT_EQ(last_of(arrays), 3);
}

}  // namespace
}  // namespace warpcheck::kernels::tests
