// Operations whose results are dense, and sums of products. V is double or Complex. A complex
// solution has two entries for each element: its real part, and its imaginary one.
#pragma once

#include <vector>

#include <warpcheck/reference/block_matrix.hpp>
#include <warpcheck/reference/solution.hpp>

namespace warpcheck::reference {

/// Y = alpha A X + beta Y, whose columns follow each other. With beta = 0 the old Y is not read,
/// and may be empty.
template <class V>
struct ProductOf {
  BlockMatrixOf<V> a;
  std::vector<V> x;
  std::vector<V> y;
  V alpha = 1;
  V beta = 0;
  std::int64_t columns = 1;
};

using SpmvProblem = ProductOf<double>;

/// A bound is zero where the data are integers so small that every order of summation is exact.
template <class V = double>
Solution solve(const ProductOf<V>& problem, Precision precision);

/// Neither is conjugated.
template <class V>
Solution dot(const std::vector<V>& x, const std::vector<V>& y, Precision precision);

/// y may be empty if beta is 0.
template <class V>
Solution axpby(V alpha, const std::vector<V>& x, V beta, const std::vector<V>& y,
               Precision precision);

/// That of a complex vector is the norm of its real and imaginary parts.
Solution norm2(const std::vector<double>& x, Precision precision);

}  // namespace warpcheck::reference
