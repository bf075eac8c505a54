// What the kernel library's tests share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include <warpcheck/kernels/block_matrix.hpp>
#include <warpcheck/kernels/preconditioner.hpp>
#include <warpcheck/kernels/tridiagonal.hpp>

namespace warpcheck::kernels::tests {

inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();

template <class Exception>
auto throws(const char* words) {
  return testing::ThrowsMessage<Exception>(testing::HasSubstr(words));
}

inline auto near(const std::vector<double>& expected, double tolerance = 1e-14) {
  return testing::Pointwise(testing::DoubleNear(tolerance), expected);
}

inline DeviceVector<double> on_device(const std::vector<double>& values) {
  return DeviceVector<double>(values);
}

inline std::vector<double> random_values(std::size_t size, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<double> values(size);
  for (double& value : values) value = random() * 0x1p-31 - 1;
  return values;
}

struct HostMatrix {
  BlockShape shape;
  std::vector<int> row_ptr;
  std::vector<int> col_ind;
  std::vector<double> values;

  BlockMatrix<double> upload() const {
    return BlockMatrix<double>::from_host(shape, row_ptr.data(), col_ind.data(), values.data());
  }
};

/// Random, diagonally dominant blocks at the given ascending distances from the diagonal.
inline HostMatrix banded(int rows, int n, const std::vector<int>& offsets, unsigned seed) {
  HostMatrix a{{rows, rows, 0, n, n}, {0}};
  std::vector<int> diagonals;
  for (int row = 0; row < rows; ++row) {
    for (const int offset : offsets) {
      if (offset == 0) diagonals.push_back(a.col_ind.size());
      if (row + offset >= 0 && row + offset < rows) a.col_ind.push_back(row + offset);
    }
    a.row_ptr.push_back(a.col_ind.size());
  }
  a.shape.blocks = a.col_ind.size();
  a.values = random_values(a.shape.values(), seed);
  for (const int block : diagonals) {
    for (int r = 0; r < n; ++r) a.values[(block * n + r) * n + r] += 1.0 + n * offsets.size();
  }
  return a;
}

/// A x, for row-major blocks and index base 0.
inline std::vector<double> times(const HostMatrix& a, const std::vector<double>& x) {
  std::vector<double> y(a.shape.rows());
  const double* value = a.values.data();
  for (int row = 0; row < a.shape.block_rows; ++row) {
    for (int block = a.row_ptr[row]; block < a.row_ptr[row + 1]; ++block) {
      for (int r = 0; r < a.shape.n_var; ++r) {
        for (int c = 0; c < a.shape.n_eqn; ++c) {
          y[row * a.shape.n_var + r] += *value++ * x[a.col_ind[block] * a.shape.n_eqn + c];
        }
      }
    }
  }
  return y;
}

template <class Made>
Made made_from(const HostMatrix& a) {
  return Made::from_host(a.shape, a.row_ptr.data(), a.col_ind.data(), a.values.data());
}

inline std::vector<double> precondition(Preconditioner<double>& m, const std::vector<double>& rhs) {
  auto x = on_device(rhs);
  m.apply(x, x);
  return x.to_host();
}

struct Systems {
  TridiagonalShape shape;
  DeviceVector<double> lower;
  DeviceVector<double> diag;
  DeviceVector<double> upper;
  DeviceVector<double> rhs;

  TridiagonalBatch<double> batch() const { return {shape, lower, diag, upper}; }
};

/// `diag` on the diagonal and -1 beside it. System s has s + 1 for every unknown.
inline Systems constant_systems(int n, int batch, double diag, double corner = 0) {
  std::vector<double> lower(static_cast<std::size_t>(n) * batch, -1);
  std::vector<double> upper = lower;
  std::vector<double> rhs;
  for (int s = 0; s < batch; ++s) {
    const std::size_t first = rhs.size();
    lower[first] = upper[first + n - 1] = corner;
    for (int i = 0; i < n; ++i) rhs.push_back((s + 1) * (diag - (i > 0) - (i < n - 1)));
  }
  return {{n, batch},
          on_device(lower),
          on_device(std::vector<double>(rhs.size(), diag)),
          on_device(upper),
          on_device(rhs)};
}

inline std::vector<double> constant_solutions(int n, int batch) {
  std::vector<double> x;
  for (int s = 0; s < batch; ++s) x.insert(x.end(), n, s + 1);
  return x;
}

}  // namespace warpcheck::kernels::tests
