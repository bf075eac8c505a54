#include <warpcheck/reference/products.hpp>

#include "sums.hpp"

namespace warpcheck::reference {

template <class V>
Solution solve(const ProductOf<V>& problem, Precision precision) {
  const BlockMatrixOf<V>& a = problem.a;
  const Index rows = a.block_rows() * a.n_var;
  const bool reads_y = problem.beta != V{0};
  require_consistent(a);
  require_length("x", problem.x, problem.columns * a.block_cols * a.n_eqn);
  if (reads_y) require_length("y", problem.y, problem.columns * rows);

  // The blocks stacked on each other, and X with one row for each block column of each column.
  using Input = Eigen::Map<const MatrixOf<V>>;
  const Input blocks(a.values.data(), a.blocks() * a.n_var, a.n_eqn);
  const Input x(problem.x.data(), problem.columns * a.block_cols, a.n_eqn);

  Sums<V> sums(precision, problem.alpha, problem.beta);
  for (Index column = 0, entry = 0; column < problem.columns; ++column) {
    for (Index block_row = 0; block_row < a.block_rows(); ++block_row) {
      for (Index component = 0; component < a.n_var; ++component, ++entry) {
        for (Index k = a.row_ptr[block_row]; k < a.row_ptr[block_row + 1]; ++k) {
          const auto block = blocks.middleRows(k * a.n_var, a.n_var);
          const auto unknowns = x.row(column * a.block_cols + a.col_ind[k]);
          for (Index j = 0; j < a.n_eqn; ++j) sums.add(block(component, j), unknowns(j));
          if (precision.storage_step == 0) continue;
          sums.add_storage_error(block.cwiseAbs().maxCoeff(),
                                 unknowns.cwiseAbs().sum() * sums.width);
        }
        sums.finish(reads_y ? problem.y[entry] : 0);
      }
    }
  }
  return std::move(sums).solution();
}

template <class V>
Solution dot(const std::vector<V>& x, const std::vector<V>& y, Precision precision) {
  require_length("y", y, std::ssize(x));
  Sums<V> sums(precision);
  for (std::size_t i = 0; i < x.size(); ++i) sums.add(x[i], y[i]);
  sums.finish();
  return std::move(sums).solution();
}

template <class V>
Solution axpby(V alpha, const std::vector<V>& x, V beta, const std::vector<V>& y,
               Precision precision) {
  if (beta != V{0}) require_length("y", y, std::ssize(x));
  Sums<V> sums(precision, 1, beta);
  for (std::size_t i = 0; i < x.size(); ++i) {
    sums.add(alpha, x[i]);
    sums.finish(y.empty() ? 0 : y[i]);
  }
  return std::move(sums).solution();
}

Solution norm2(const std::vector<double>& x, Precision precision) {
  const Real norm = std::sqrt(InputArray(x.data(), std::ssize(x)).cast<Real>().square().sum());
  const auto terms = std::ssize(x) - std::ranges::count(x, 0.0);
  const Real relative = roundings(2 * terms + (precision.rounds_inputs ? 9 : 8), precision);
  const Real bound =
      relative * norm + std::sqrt(static_cast<Real>(terms)) * precision.smallest_normal;
  return {{norm}, {norm + bound < precision.largest / 2 ? bound : infinity}};
}

template Solution solve(const ProductOf<double>&, Precision);
template Solution solve(const ProductOf<Complex>&, Precision);
template Solution dot(const std::vector<double>&, const std::vector<double>&, Precision);
template Solution dot(const std::vector<Complex>&, const std::vector<Complex>&, Precision);
template Solution axpby(double, const std::vector<double>&, double, const std::vector<double>&,
                        Precision);
template Solution axpby(Complex, const std::vector<Complex>&, Complex, const std::vector<Complex>&,
                        Precision);

}  // namespace warpcheck::reference
