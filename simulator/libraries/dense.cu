#include "kernels.hpp"
#include "pattern.cuh"

namespace warpcheck::models {
namespace {

/// Lanes take the terms in turn, and each gets the result.
template <class Term, class Join>
__device__ double over_warp(int64_t count, double start, Term term, Join join) {
  double joined = start;
  for (int64_t i = threadIdx.x; i < count; i += warp) joined = join(joined, term(i));
  for (int distance = warp / 2; distance > 0; distance /= 2) {
    joined = join(joined, __shfl_xor_sync(~0U, joined, distance));
  }
  return joined;
}

template <class Term>
__device__ double sum_of(int64_t count, Term term) {
  return over_warp(count, 0, term, [](double a, double b) { return a + b; });
}

__device__ double largest_of(const Dense& x) {
  return over_warp(
      x.rows, 0, [&](int64_t i) { return fabs(x(i)); },
      [](double a, double b) { return fmax(a, b); });
}

/// The squares are scaled, so that none overflows or underflows.
__device__ double norm_of(const Dense& x) {
  const double largest = largest_of(x);
  const double scale = largest > 0 && isfinite(largest) ? largest : 1;
  return scale * sqrt(sum_of(x.rows, [&](int64_t i) { return x(i) / scale * (x(i) / scale); }));
}

__device__ int64_t position_of_largest(const Dense& x) {
  if (x.rows == 0) return 0;
  const double largest = largest_of(x);
  const auto position = [&](int64_t i) { return fabs(x(i)) >= largest ? i + 1.0 : INFINITY; };
  const double first =
      over_warp(x.rows, INFINITY, position, [](double a, double b) { return fmin(a, b); });
  return isfinite(first) ? static_cast<int64_t>(first) : 1;
}

}  // namespace

__global__ void update(Update what, Scalar alpha, Dense x, Dense y) {
  const int64_t i = thread_number();
  if (i >= y.rows) return;
  if (what == Update::scale) {
    y.set(i, 0, alpha.get() * y(i));
  } else if (what == Update::copy) {
    y.set(i, 0, x(i));
  } else if (what == Update::swap) {
    const double of_y = y(i);
    y.set(i, 0, x(i));
    x.set(i, 0, of_y);
  } else if (alpha.get() != 0) {
    y.set(i, 0, y(i) + alpha.get() * x(i));
  }
}

__global__ void reduce(Reduction what, Dense x, Dense y, Values result, Indices position) {
  if (what == Reduction::largest) {
    const int64_t found = position_of_largest(x);
    if (threadIdx.x == 0) position.set(0, found);
    return;
  }
  const auto term = [&](int64_t i) { return what == Reduction::dot ? x(i) * y(i) : fabs(x(i)); };
  const double value = what == Reduction::norm ? norm_of(x) : sum_of(x.rows, term);
  if (threadIdx.x == 0) result.set(0, value);
}

__global__ void multiply_dense(Scalar alpha, Dense a, Dense b, Scalar beta, Dense c) {
  const int64_t row = thread_number() % c.rows;
  const int64_t col = thread_number() / c.rows;
  if (col >= c.cols) return;
  const auto product = [&] {
    double sum = 0;
    for (int64_t k = 0; k < a.cols; ++k) sum += a(row, k) * b(k, col);
    return sum;
  };
  c.set(row, col, times(alpha.get(), product) + times(beta.get(), [&] { return c(row, col); }));
}

__global__ void set_stamp(Stamp stamp) { *stamp.first = *stamp.last = stamp.number; }

__global__ void check_stamp(Stamp stamp) {
  if (*stamp.first == stamp.number && *stamp.last == stamp.number) return;
  printf(
      "the workspace no longer holds what its analysis left there: another analysis, or "
      "something else, has used it since; give each analysis a buffer of its own");
}

}  // namespace warpcheck::models
