#include <type_traits>

#include "device_test.hpp"

namespace warpcheck::kernels::tests {
namespace {

using testing::ElementsAre;

static_assert(!std::is_convertible_v<DeviceSpan<int>, HostSpan<int>>);
static_assert(!std::is_convertible_v<HostSpan<int>, DeviceSpan<int>>);
static_assert(!std::is_convertible_v<DeviceSpan<const int>, DeviceSpan<int>>);
static_assert(std::is_convertible_v<DeviceSpan<int>, DeviceSpan<const int>>);
static_assert(!std::is_constructible_v<DeviceSpan<int>, int*, std::size_t>);
static_assert(!std::is_copy_constructible_v<DeviceVector<int>>);
static_assert(!std::is_convertible_v<const DeviceVector<int>&, DeviceSpan<int>>);

TEST(Span, TakesPinnedAndManagedMemoryOnBothSides) {
  void* pinned = nullptr;
  void* managed = nullptr;
  ASSERT_EQ(cudaMallocHost(&pinned, 8), cudaSuccess);
  ASSERT_EQ(cudaMallocManaged(&managed, 8), cudaSuccess);
  EXPECT_EQ(memory_kind(pinned), MemoryKind::pinned);
  EXPECT_EQ(memory_kind(managed), MemoryKind::managed);
  for (void* memory : {pinned, managed}) {
    EXPECT_EQ(host_span(static_cast<int*>(memory), 2).data(), memory);
    EXPECT_EQ(device_span(static_cast<int*>(memory), 2).data(), memory);
  }
  EXPECT_EQ(cudaFreeHost(pinned), cudaSuccess);
  EXPECT_EQ(cudaFree(managed), cudaSuccess);
}

TEST(Span, NamesTheArgumentTheKindFoundAndTheKindNeeded) {
  int pageable[2] = {};
  DeviceVector<int> device(2);
  EXPECT_THAT([&] { device_span(pageable, 2, "x"); },
              throws<WrongMemoryKind>("x is pageable memory, but device memory is needed"));
  EXPECT_THAT([&] { host_span(device.data(), 2, "y"); },
              throws<WrongMemoryKind>("y is device memory, but host memory is needed"));
}

TEST(Span, RefusesWhatCannotBeAnArray) {
  DeviceVector<double> device(2);
  auto* skewed = reinterpret_cast<double*>(reinterpret_cast<char*>(device.data()) + 4);
  EXPECT_THAT([] { device_span<int>(nullptr, 2, "x"); }, throws<InvalidArgument>("x is null"));
  EXPECT_THAT([&] { device_span(skewed, 1); }, throws<InvalidArgument>("not aligned"));
  EXPECT_THAT([&] { device_span(device.data(), -1); }, throws<InvalidArgument>("cannot have"));
  EXPECT_THAT([&] { device_span(device.data(), std::size_t{1} << 44); },
              throws<InvalidArgument>("ends before"));
  EXPECT_TRUE(device_span<int>(nullptr, 0).empty());
}

TEST(Span, SubspanStaysInside) {
  DeviceVector<int> device(4);
  EXPECT_EQ(device.span().subspan(1, 3).data(), device.data() + 1);
  EXPECT_THAT([&] { device.span().subspan(2, 3); }, throws<InvalidArgument>("do not fit"));
  EXPECT_THAT([&] { device.span().subspan(2, -1); }, throws<InvalidArgument>("do not fit"));
}

TEST(Copy, GoesInEveryDirection) {
  const DeviceVector<int> first(std::vector{1, 2, 3});
  const DeviceVector<int> second(first.span());
  const std::vector<int> third = second.to_host();
  std::vector<int> fourth(3);
  copy(host_span(third), host_span(fourth));
  EXPECT_THAT(fourth, ElementsAre(1, 2, 3));
}

TEST(Copy, RefusesUnequalLengths) {
  std::vector<int> host(3);
  DeviceVector<int> device(2);
  EXPECT_THAT([&] { copy(host_span(host), device.span()); },
              throws<InvalidArgument>("source has 3 elements, but its destination has 2"));
}

TEST(Copy, ChecksBothEndsAgain) {
  DeviceVector<int> device(std::vector{1, 2});
  const HostSpan<int> mislabelled(detail::Trusted{}, device.data(), 2);
  EXPECT_THAT([&] { copy(mislabelled, device.span()); },
              throws<WrongMemoryKind>("source is device memory"));
  EXPECT_THAT([&] { copy(device.span(), mislabelled); },
              throws<WrongMemoryKind>("destination is device memory"));
}

TEST(DeviceVector, MovesItsMemory) {
  DeviceVector<int> from(std::vector{7});
  const int* data = from.data();
  DeviceVector<int> to(5);
  to = std::move(from);
  EXPECT_EQ(to.data(), data);
  EXPECT_THAT(to.to_host(), ElementsAre(7));
}

TEST(DeviceVector, ReportsExhaustedMemoryAndLeavesNoErrorBehind) {
  EXPECT_THAT([] { DeviceBuffer(std::size_t{1} << 50); },
              throws<CudaError>("cudaMalloc of 1125899906842624 bytes failed"));
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST(CudaError, SaysWhatToDoAboutAnOldDriver) {
  EXPECT_THAT([] { check_cuda(cudaErrorUnsupportedPtxVersion, "a launch"); },
              throws<CudaError>("The driver is older than the toolkit"));
}

const HostMatrix two_rows{{2, 2, 3}, {0, 2, 3}, {0, 1, 1}, {1, 2, 3}};

TEST(BlockMatrix, IsBuiltFromDeviceArrays) {
  const DeviceVector<unsigned long> row_ptr(std::vector{0UL, 2UL, 3UL});
  const DeviceVector<unsigned long> col_ind(std::vector{0UL, 1UL, 1UL});
  const auto values = on_device(two_rows.values);
  const auto a = BlockMatrix<double>::from_device(two_rows.shape, row_ptr.data(), col_ind.data(),
                                                  values.data());
  EXPECT_NE(a.values().data(), values.data());
  EXPECT_THAT(DeviceVector<double>(a.values()).to_host(), ElementsAre(1, 2, 3));
  EXPECT_EQ(a.pattern().index_bytes(), sizeof(unsigned long));
}

TEST(BlockMatrix, PointsToTheOtherConstructor) {
  const HostMatrix& a = two_rows;
  const DeviceVector<int> row_ptr(a.row_ptr);
  const DeviceVector<int> col_ind(a.col_ind);
  EXPECT_THAT(
      [&] {
        BlockMatrix<double>::from_host(a.shape, row_ptr.data(), a.col_ind.data(), a.values.data());
      },
      throws<WrongMemoryKind>(
          "row_ptr is device memory, but host memory is needed; use from_device"));
  EXPECT_THAT(
      [&] {
        BlockMatrix<double>::from_device(a.shape, row_ptr.data(), col_ind.data(), a.values.data());
      },
      throws<WrongMemoryKind>(
          "values is pageable memory, but device memory is needed; use from_host"));
}

TEST(BlockMatrix, NamesWhatIsMalformed) {
  const auto changed = [](auto change) {
    HostMatrix a = two_rows;
    change(a);
    return [a] { a.upload(); };
  };
  EXPECT_THAT(changed([](auto& a) { a.shape.n_var = 33; }),
              throws<InvalidArgument>("n_var is 33, but must be 1 to 32"));
  EXPECT_THAT(changed([](auto& a) { a.shape.block_cols = 1LL << 31; }),
              throws<InvalidArgument>("block_cols is 2147483648"));
  EXPECT_THAT(changed([](auto& a) { a.row_ptr[2] = 2; }),
              throws<InvalidArgument>("row_ptr is wrong at block row 1"));
  EXPECT_THAT(changed([](auto& a) { a.shape.index_base = 1; }),
              throws<InvalidArgument>("row_ptr is wrong at block row 0"));
  EXPECT_THAT(changed([](auto& a) { a.col_ind[2] = -1; }),
              throws<InvalidArgument>("col_ind is wrong in block row 1: columns must be 0 to 1"));
}

}  // namespace
}  // namespace warpcheck::kernels::tests
