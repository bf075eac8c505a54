// Which routine multiplies blocks, by the version of the cuSPARSE that is loaded. This file stands
// in for that library, and the simulator for the runtime.

#define DISABLE_CUSPARSE_DEPRECATED
#include <cusparse.h>

#include <array>

#include <warpcheck/kernels/cusparse.hpp>

#include "device_test.hpp"

namespace {

/// By libraryPropertyType.
std::array<int, 3> version;
std::string routine;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
cusparseStatus_t cusparseGetProperty(libraryPropertyType property, int* value) {
  *value = version.at(property);
  return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t* description) {
  *description = reinterpret_cast<cusparseMatDescr_t>(&routine);
  return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t) { return CUSPARSE_STATUS_SUCCESS; }
cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t, cusparseIndexBase_t) {
  return CUSPARSE_STATUS_SUCCESS;
}
cusparseStatus_t cusparseCreate(cusparseHandle_t*) { return CUSPARSE_STATUS_SUCCESS; }
cusparseStatus_t cusparseSetStream(cusparseHandle_t, cudaStream_t) {
  return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseDbsrmv(cusparseHandle_t, cusparseDirection_t, cusparseOperation_t, int,
                                int, int, const double*, cusparseMatDescr_t, const double*,
                                const int*, const int*, int, const double*, const double*,
                                double*) {
  routine = "bsrmv";
  return CUSPARSE_STATUS_SUCCESS;
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

namespace warpcheck::kernels::tests {
namespace {

TEST(OldCusparse, GenericBsrBeginsWith12_6_3) {
  for (const auto& old : {std::array{12, 1, 0}, {12, 5, 10}, {12, 6, 2}}) {
    version = old;
    EXPECT_FALSE(cusparse::has_generic_bsr());
  }
  for (const auto& recent : {std::array{12, 6, 3}, {13, 0, 0}}) {
    version = recent;
    EXPECT_EQ(cusparse::has_generic_bsr(), CUSPARSE_VERSION >= 12603);
  }
}

TEST(OldCusparse, BlocksGoToBsrmv) {
  version = {12, 5, 10};
  const auto a = HostMatrix{{1, 1, 1, 2, 2}, {0, 1}, {0}, {1, 2, 3, 4}}.upload();
  auto y = on_device({0, 0});
  cusparse::Spmv<double>(cusparse::Handle(), a).multiply(1, on_device({1, 1}), 0, y);
  EXPECT_EQ(routine, "bsrmv");
}

TEST(OldCusparse, BlocksWithWideIndicesAreRefusedWithTheVersion) {
  version = {12, 5, 10};
  const long indices[] = {0, 1};
  const double values[] = {1, 2, 3, 4};
  const auto a = BlockMatrix<double>::from_host({1, 1, 1, 2, 2}, indices, indices, values);
  EXPECT_THAT([&] { cusparse::Spmv<double>(cusparse::Handle(), a); },
              throws<Unsupported>("before 12.6.3"));
}

}  // namespace
}  // namespace warpcheck::kernels::tests
