// a + bi acts on a pair as the block [[a, -b], [b, a]], so the real solvers serve complex problems.

#include <warpcheck/reference/preconditioner.hpp>

#include "arithmetic.hpp"

namespace warpcheck::reference {
namespace {

/// 1 or i for each equation, whichever makes the real part of its diagonal entry the larger, so
/// that the real form needs no pivoting where the complex one needs none. It rounds nothing.
std::vector<Complex> rotations(const BlockMatrixOf<Complex>& a) {
  const Index n = a.n_var;
  std::vector<Complex> factors(a.block_rows() * n, 1);
  for (Index row = 0; row < a.block_rows(); ++row) {
    for (Index k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) {
      for (Index i = 0; a.col_ind[k] == row && i < n; ++i) {
        const Complex entry = a.values[(k * n + i) * n + i];
        if (std::abs(entry.imag()) > std::abs(entry.real())) factors[row * n + i] = {0, 1};
      }
    }
  }
  return factors;
}

}  // namespace

PreconditionerProblem real_form(const BlockMatrixOf<Complex>& a, const std::vector<Complex>& rhs,
                                double relaxation) {
  require_consistent(a);
  const Index n = a.n_var;
  require_length("rhs", rhs, a.block_rows() * n);
  const std::vector<Complex> factors = rotations(a);
  PreconditionerProblem real{
      {a.block_cols, 2 * n, 2 * n, a.row_ptr, a.col_ind, std::vector<double>(4 * a.values.size())},
      {},
      relaxation};
  Eigen::Map<MatrixOf<double>> stacked(real.a.values.data(), 2 * n * a.blocks(), 2 * n);
  for (Index row = 0; row < a.block_rows(); ++row) {
    for (Index k = a.row_ptr[row] * n * n; k < a.row_ptr[row + 1] * n * n; ++k) {
      const Complex z = factors[row * n + k / n % n] * a.values[k];
      stacked.block<2, 2>(2 * (k / n), 2 * (k % n)) << z.real(), -z.imag(), z.imag(), z.real();
    }
  }
  for (std::size_t i = 0; i < rhs.size(); ++i) {
    const Complex z = factors[i] * rhs[i];
    real.rhs.insert(real.rhs.end(), {z.real(), z.imag()});
  }
  return real;
}

Solution with_complex_bounds(Solution of_real_form) {
  std::vector<Real>& bound = of_real_form.bound;
  for (std::size_t i = 0; i < bound.size(); i += 2) bound[i] = bound[i + 1] += bound[i];
  return of_real_form;
}

}  // namespace warpcheck::reference
