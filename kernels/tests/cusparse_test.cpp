#include <warpcheck/kernels/cusparse.hpp>

#include "device_test.hpp"

namespace warpcheck::kernels::tests {
namespace {

using testing::ElementsAre;

class Cusparse : public testing::Test {
 protected:
  cusparse::Handle handle;
};

TEST_F(Cusparse, MultipliesByEitherRoutine) {
  const auto a = HostMatrix{{1, 1, 1, 2, 2}, {0, 1}, {0}, {1, 2, 3, 4}}.upload();
  const auto x = on_device({1, 10});
  for (const auto routine : {cusparse::SpmvRoutine::generic, cusparse::SpmvRoutine::bsrmv}) {
    auto y = on_device({100, 200});
    cusparse::Spmv<double>(handle, a, routine).multiply(2, x, 1, y);
    EXPECT_THAT(y.to_host(), ElementsAre(142, 286));
  }
}

TEST_F(Cusparse, SendsScalarBlocksToCsr) {
  const auto a = HostMatrix{{1, 1, 1}, {0, 1}, {0}, {2}}.upload();
  const auto x = on_device({3});
  auto y = on_device({nan});
  cusparse::Spmv<double>(handle, a).multiply(1, x, 0, y);
  EXPECT_THAT(y.to_host(), ElementsAre(6));
}

TEST_F(Cusparse, ScalesYForAMatrixWithoutBlocks) {
  for (const int n : {1, 2}) {
    const auto a = HostMatrix{{1, 1, 0, n, n}, {0, 0}}.upload();
    const auto x = on_device(std::vector<double>(n, 1));
    for (const auto routine : {cusparse::SpmvRoutine::generic, cusparse::SpmvRoutine::bsrmv}) {
      auto y = on_device(std::vector<double>(n, 3));
      cusparse::Spmv<double>(handle, a, routine).multiply(1, x, 2, y);
      EXPECT_THAT(y.to_host(), testing::Each(6)) << n;
    }
  }
}

TEST_F(Cusparse, SolvesTridiagonalSystems) {
  for (const Pivoting pivoting : {Pivoting::none, Pivoting::partial}) {
    const Systems systems = constant_systems(39, 3, 4);
    DeviceVector<double> x(systems.rhs.size());
    cusparse::Tridiagonal<double>(handle, systems.batch(), pivoting).solve(systems.rhs, x);
    EXPECT_THAT(x.to_host(), near(constant_solutions(39, 3)));
  }
}

#ifndef WARPCHECK_NO_CUSPARSE_ILU0

TEST_F(Cusparse, AppliesIlu0WithRelaxation) {
  const auto a = HostMatrix{{1, 1, 1, 2, 2}, {0, 1}, {0}, {4, 1, 2, 5}}.upload();
  cusparse::Ilu0<double> ilu0(handle, a);
  ilu0.update(a.values());
  ilu0.set_relaxation(2);
  auto x = on_device({5, 7});
  ilu0.apply(x, x);
  EXPECT_THAT(x.to_host(), near({2, 2}));
}

TEST_F(Cusparse, NamesTheBlockRowThatBreaksDown) {
  const BlockShape one_based{2, 2, 3, 1, 1, BlockLayout::row_major, 1};
  const auto factor = [&](const HostMatrix& host) {
    return [this, host] {
      const auto a = host.upload();
      cusparse::Ilu0<double>(handle, a).update(a.values());
    };
  };
  EXPECT_THAT(factor({one_based, {1, 3, 4}, {1, 2, 1}, {2, 1, 1}}),
              throws<Breakdown>("block row 1 has no diagonal block"));
  EXPECT_THAT(factor({one_based, {1, 3, 4}, {1, 2, 2}, {2, 1, 0}}),
              throws<Breakdown>("block row 1 has a zero pivot"));
}

TEST_F(Cusparse, RefusesToApplyWithoutFactors) {
  const auto a = HostMatrix{{2, 2, 3}, {0, 2, 3}, {0, 1, 1}, {2, 1, 0}}.upload();
  cusparse::Ilu0<double> ilu0(handle, a);
  auto x = on_device({1, 1});
  EXPECT_THAT([&] { ilu0.apply(x, x); }, throws<Error>("no factors"));
  EXPECT_THROW(ilu0.update(a.values()), Breakdown);
  EXPECT_THAT([&] { ilu0.apply(x, x); }, throws<Error>("no factors"));
}

TEST_F(Cusparse, RefusesWideIndicesInIlu0) {
  const long indices[] = {0, 1};
  const double value = 1;
  const auto wide = BlockMatrix<double>::from_host({1, 1, 1}, indices, indices, &value);
  EXPECT_THAT([&] { cusparse::Ilu0<double>(handle, wide); }, throws<Unsupported>("64-bit indices"));
}

#endif

TEST_F(Cusparse, RefusesAnOutputThatOverlapsAnInput) {
  const auto a = HostMatrix{{1, 1, 1}, {0, 1}, {0}, {2}}.upload();
  auto y = on_device({3});
  EXPECT_THAT([&] { cusparse::Spmv<double>(handle, a).multiply(1, y, 0, y); },
              throws<InvalidArgument>("y overlaps x"));
  Systems systems = constant_systems(3, 1, 4);
  cusparse::Tridiagonal<double> solver(handle, systems.batch());
  EXPECT_THAT([&] { solver.solve(systems.rhs, systems.diag); },
              throws<InvalidArgument>("x overlaps diag"));
}

TEST_F(Cusparse, SaysWhatItCannotDo) {
  const auto rectangular = HostMatrix{{1, 1, 1, 1, 2}, {0, 1}, {0}, {1, 2}}.upload();
  EXPECT_THAT([&] { cusparse::Spmv<double>(handle, rectangular); },
              throws<Unsupported>("cuSPARSE cannot take 1x2 blocks"));
  const Systems pair = constant_systems(2, 1, 4);
  EXPECT_THAT([&] { cusparse::Tridiagonal<double>(handle, pair.batch()); },
              throws<Unsupported>("cuSPARSE cannot take n = 2"));
}

TEST_F(Cusparse, RefusesTooManyValuesForNarrowIndices) {
  const BlockShape shape{1, 1 << 21, 1 << 21, 32, 32};
  std::size_t free = 0;
  std::size_t total = 0;
  ASSERT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
  if (free < 5 * shape.values()) GTEST_SKIP() << "it needs 10 GiB on the card";

  const DeviceVector<int> indices(shape.blocks);
  const DeviceVector<float> values(shape.values());
  const auto a =
      BlockMatrixView<float>::from_device(shape, indices.data(), indices.data(), values.data());
  EXPECT_THAT([&] { cusparse::Spmv<float>(handle, a); }, throws<Unsupported>("2^31 values"));
}

}  // namespace
}  // namespace warpcheck::kernels::tests
