#include "device_data.hpp"

#include <vector>

#include "for_each.cuh"

namespace warpcheck::bench {
namespace {

/// SplitMix64 of the index.
__device__ double uniform(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t z = (index + (seed << 48) + 1) * 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return static_cast<int64_t>(z ^ z >> 31) * 0x1p-63;
}

}  // namespace

template <class T>
DeviceVector<T> random_vector(std::size_t size, std::uint64_t seed) {
  DeviceVector<T> result(size);
  T* const data = result.data();
  for_each_index(size, [=] __device__(int64_t i) { data[i] = uniform(seed, i); });
  return result;
}

template <class T>
double product_error(const kernels::BlockMatrixView<T>& a, const T* x, const T* y) {
  const auto* row_ptr = static_cast<const int*>(a.pattern().row_ptr());
  const auto* col_ind = static_cast<const int*>(a.pattern().col_ind());
  const T* values = a.values().data();
  const int64_t n_var = a.shape().n_var;
  const int64_t n_eqn = a.shape().n_eqn;
  const bool row_major = a.shape().layout == kernels::BlockLayout::row_major;
  const double u = unit_roundoff<T> + unit_roundoff<double>;
  DeviceVector<double> result(std::vector{0.0});
  const Greatest worst{result.data()};
  for_each_index(a.shape().rows(), [=] __device__(int64_t i) {
    double sum = 0;
    double magnitude = 0;
    int64_t terms = 0;
    for (int64_t block = row_ptr[i / n_var]; block < row_ptr[i / n_var + 1]; ++block) {
      for (int64_t c = 0; c < n_eqn; ++c, ++terms) {
        const int64_t offset = row_major ? i % n_var * n_eqn + c : c * n_var + i % n_var;
        const double term =
            double{values[block * n_var * n_eqn + offset]} * x[col_ind[block] * n_eqn + c];
        sum += term;
        magnitude += fabs(term);
      }
    }
    if (y[i] != sum) worst.show((y[i] - sum) / ((terms + 2) * u * magnitude));
  });
  return result.to_host()[0];
}

DeviceVector<double> dominant_values(const kernels::BlockPattern& pattern, std::uint64_t seed) {
  DeviceVector<double> result = random_vector<double>(pattern.shape().values(), seed);
  double* const values = result.data();
  const auto* row_ptr = static_cast<const int*>(pattern.row_ptr());
  const auto* col_ind = static_cast<const int*>(pattern.col_ind());
  const int64_t n = pattern.shape().n_var;
  for_each_index(pattern.shape().rows(), [=] __device__(int64_t i) {
    const int64_t row = i / n;
    for (int64_t block = row_ptr[row]; block < row_ptr[row + 1]; ++block) {
      if (col_ind[block] != row) continue;
      values[(block * n + i % n) * n + i % n] += 1 + n * (row_ptr[row + 1] - row_ptr[row]);
    }
  });
  return result;
}

DeviceVector<double> diagonal_blocks(const kernels::BlockMatrixView<double>& a) {
  const auto* row_ptr = static_cast<const int*>(a.pattern().row_ptr());
  const auto* col_ind = static_cast<const int*>(a.pattern().col_ind());
  const double* values = a.values().data();
  const int64_t area = a.shape().n_var * a.shape().n_var;
  DeviceVector<double> result(a.shape().block_rows * area);
  double* const blocks = result.data();
  for_each_index(result.size(), [=] __device__(int64_t i) {
    int64_t block = row_ptr[i / area];
    while (col_ind[block] != i / area) ++block;
    blocks[i] = values[block * area + i % area];
  });
  return result;
}

double solution_error(kernels::DeviceSpan<const double> expected, const double* x) {
  constexpr double tolerance = 100 * unit_roundoff<double>;
  DeviceVector<double> result(std::vector{0.0, 0.0});
  const Greatest error{result.data()};
  const Greatest size{result.data() + 1};
  const double* wanted = expected.data();
  for_each_index(expected.size(), [=] __device__(int64_t i) {
    error.show(x[i] - wanted[i]);
    size.show(wanted[i]);
  });
  const std::vector<double> found = result.to_host();
  return found[0] / (tolerance * found[1]);
}

namespace {

template <class T>
struct Arrays {
  int64_t n;
  const T* lower;
  const T* diag;
  const T* upper;

  /// Row i times the vector whose elements `x` gives.
  template <class Vector>
  __device__ double times(int64_t i, const Vector& x) const {
    return (i % n == 0 ? 0 : lower[i] * x(i - 1)) + diag[i] * x(i) +
           (i % n == n - 1 ? 0 : upper[i] * x(i + 1));
  }
};

template <class T>
void finish_systems(int64_t n, int64_t size, bool dominant, T* lower, T* diag, T* upper, T* rhs) {
  const Arrays<T> a{n, lower, diag, upper};
  for_each_index(size, [=] __device__(int64_t i) {
    if (i % n == 0) lower[i] = 0;
    if (i % n == n - 1) upper[i] = 0;
    if (dominant) diag[i] += 3;
    rhs[i] = a.times(i, [](int64_t j) { return uniform(4, j); });
  });
}

template <class T>
double greatest_residual(Arrays<T> a, int64_t size, const T* rhs, const T* x) {
  DeviceVector<double> result(std::vector{0.0});
  const Greatest worst{result.data()};
  for_each_index(size, [=] __device__(int64_t i) {
    worst.show(rhs[i] - a.times(i, [x](int64_t j) { return double{x[j]}; }));
  });
  return result.to_host()[0];
}

}  // namespace

template <class T>
RandomSystems<T>::RandomSystems(kernels::TridiagonalShape systems, bool dominant)
    : shape(systems),
      lower(random_vector<T>(shape.extent(), 1)),
      diag(random_vector<T>(shape.extent(), 2)),
      upper(random_vector<T>(shape.extent(), 3)),
      rhs(shape.extent()) {
  finish_systems(shape.n, rhs.size(), dominant, lower.data(), diag.data(), upper.data(),
                 rhs.data());
}

template <class T>
double RandomSystems<T>::residual_error(const T* x) const {
  // LAPACK's test, with ||A|| below 6 and ||x|| near 1.
  constexpr double tolerance = 30 * 6 * unit_roundoff<T>;
  const Arrays<T> a{shape.n, lower.data(), diag.data(), upper.data()};
  return greatest_residual(a, rhs.size(), rhs.data(), x) / tolerance;
}

template DeviceVector<float> random_vector(std::size_t, std::uint64_t);
template DeviceVector<double> random_vector(std::size_t, std::uint64_t);
template double product_error(const kernels::BlockMatrixView<float>&, const float*, const float*);
template double product_error(const kernels::BlockMatrixView<double>&, const double*,
                              const double*);
template struct RandomSystems<float>;
template struct RandomSystems<double>;

}  // namespace warpcheck::bench
