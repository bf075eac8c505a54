#pragma once

// The usual ways to compute and apply a block ILU0, in the subject's arithmetic.

#include <bit>
#include <map>
#include <utility>
#include <vector>

#include <warpcheck/reference/preconditioner.hpp>

#include "trial.hpp"

namespace warpcheck::reference {

enum class Inversion : std::uint8_t { gauss_jordan, pivoted_gauss_jordan, lu, adjugate };

/// A planted fault strikes in the last block row that has an update of that kind.
enum class Fault : std::uint8_t { none, diagonal_update_dropped, off_diagonal_update_dropped };

template <class T>
class Ilu0Solvers {
 public:
  using Vector = std::vector<T>;

  Ilu0Solvers(const PreconditionerProblem& problem, Style style)
      : math_{style}, problem_(problem), n_(static_cast<int>(problem.a.n_var)) {}

  /// Row by row, with L = R X. Updates are summed before they are subtracted.
  Vector left_looking(Inversion inversion, Fault fault = Fault::none) const {
    Rows r = rows();
    const int count = std::ssize(r);
    const int struck = row_to_strike(r, fault);
    std::vector<Vector> y = block_rhs();
    for (int i = 0; i < count; ++i) {
      bool pending = i == struck;
      for (auto& [k, block] : r[i]) {
        if (k >= i) break;
        block = product(block, r[k][k]);
        subtract(y[i], product(block, y[k]));
        for (auto upper = r[k].upper_bound(k); upper != r[k].end(); ++upper) {
          if (!r[i].contains(upper->first)) continue;
          if (is_hit(fault, i, upper->first) && std::exchange(pending, false)) continue;
          subtract(r[i][upper->first], product(block, upper->second));
        }
      }
      r[i][i] = inverse(r[i][i], inversion);
    }
    for (int i = count - 1; i >= 0; --i) {
      substitute(r[i], i, y);
      y[i] = product(r[i][i], y[i]);
    }
    return relaxed(y);
  }

  /// Pivot by pivot, with U = X R.
  Vector right_looking(Inversion inversion) const {
    Rows r = rows();
    const int count = std::ssize(r);
    std::vector<std::vector<int>> below(count);
    for (int i = 0; i < count; ++i) {
      for (const auto& [k, block] : r[i]) {
        if (k < i) below[k].push_back(i);
      }
    }
    std::vector<Vector> w = block_rhs();
    for (int k = 0; k < count; ++k) {
      const Vector x = inverse(r[k][k], inversion);
      w[k] = product(x, w[k]);
      for (const int i : below[k]) subtract(w[i], product(r[i][k], w[k]));
      for (auto upper = r[k].upper_bound(k); upper != r[k].end(); ++upper) {
        upper->second = product(x, upper->second);
        for (const int i : below[k]) {
          if (r[i].contains(upper->first))
            subtract(r[i][upper->first], product(r[i][k], upper->second));
        }
      }
    }
    for (int i = count - 1; i >= 0; --i) substitute(r[i], i, w);
    return relaxed(w);
  }

  /// The scalar ILU0 of the pattern with full blocks, which factors the diagonal blocks in passing.
  Vector scalar() const {
    Rows r = rows();
    const int count = std::ssize(r);
    std::vector<Vector> y = block_rhs();
    for (int i = 0; i < count; ++i) {
      for (auto block = r[i].begin(); block != r[i].upper_bound(i); ++block) {
        eliminate_scalars(r, y, i, block->first);
      }
    }
    for (int i = count - 1; i >= 0; --i) {
      substitute(r[i], i, y);
      const Vector& u = r[i][i];
      for (int p = n_ - 1; p >= 0; --p) {
        for (int q = p + 1; q < n_; ++q)
          y[i][p] = math_.minus_product(y[i][p], u[p * n_ + q], y[i][q]);
        y[i][p] = math_.over(y[i][p], u[p * n_ + p]);
      }
    }
    return relaxed(y);
  }

 protected:
  using Row = std::map<int, Vector>;
  using Rows = std::vector<Row>;

  Rows rows() const {
    const BlockMatrix& a = problem_.a;
    Rows r(a.block_rows());
    for (int i = 0; i < a.block_rows(); ++i) {
      for (auto k = a.row_ptr[i]; k < a.row_ptr[i + 1]; ++k) {
        r[i][a.col_ind[k]].assign(a.values.begin() + k * n_ * n_,
                                  a.values.begin() + (k + 1) * n_ * n_);
      }
    }
    return r;
  }

  std::vector<Vector> block_rhs() const {
    std::vector<Vector> blocks;
    for (auto at = problem_.rhs.begin(); at != problem_.rhs.end(); at += n_)
      blocks.emplace_back(at, at + n_);
    return blocks;
  }

  Vector relaxed(const std::vector<Vector>& blocks) const {
    Vector x;
    for (const Vector& block : blocks) {
      for (const T value : block) x.push_back(math_.times(value, problem_.relaxation));
    }
    return x;
  }

  static bool is_hit(Fault fault, int i, int j) {
    return fault != Fault::none && (i == j) == (fault == Fault::diagonal_update_dropped);
  }

  static int row_to_strike(const Rows& r, Fault fault) {
    for (int i = static_cast<int>(r.size()) - 1; fault != Fault::none && i >= 0; --i) {
      for (const auto& [k, left] : r[i]) {
        for (const auto& [j, target] : r[i]) {
          if (k < i && j > k && r[k].contains(j) && is_hit(fault, i, j)) return i;
        }
      }
    }
    return -1;
  }

  /// `b` is a block or a vector.
  Vector product(const Vector& a, const Vector& b) const {
    const int width = static_cast<int>(b.size()) / n_;
    Vector c(b.size());
    for (int p = 0; p < n_; ++p) {
      for (int k = 0; k < n_; ++k)
        subtract_multiple(&c[p * width], -a[p * n_ + k], &b[k * width], width);
    }
    return c;
  }

  void subtract_multiple(T* target, T factor, const T* source, int length) const {
    for (int q = 0; q < length; ++q) target[q] = math_.minus_product(target[q], factor, source[q]);
  }

  void subtract(Vector& a, const Vector& b) const {
    subtract_multiple(a.data(), 1, b.data(), std::ssize(a));
  }

  void substitute(const Row& row, int i, std::vector<Vector>& x) const {
    for (auto upper = row.upper_bound(i); upper != row.end(); ++upper) {
      subtract(x[i], product(upper->second, x[upper->first]));
    }
  }

  void eliminate_scalars(Rows& r, std::vector<Vector>& y, int i, int k) const {
    for (int pivot = 0; pivot < n_; ++pivot) {
      for (int p = k == i ? pivot + 1 : 0; p < n_; ++p) {
        const T factor = math_.over(r[i][k][p * n_ + pivot], r[k][k][pivot * n_ + pivot]);
        subtract_multiple(&y[i][p], factor, &y[k][pivot], 1);
        for (auto upper = r[k].find(k); upper != r[k].end(); ++upper) {
          const auto target = r[i].find(upper->first);
          if (target == r[i].end()) continue;
          subtract_multiple(&target->second[p * n_], factor, &upper->second[pivot * n_], n_);
        }
      }
    }
  }

  Vector inverse(Vector a, Inversion inversion) const {
    Vector x(a.size());
    if (inversion == Inversion::adjugate) {
      const unsigned every = (1U << n_) - 1;
      for (int p = 0; p < n_; ++p) {
        for (int q = 0; q < n_; ++q) {
          const T cofactor = determinant(a, every & ~(1U << q), every & ~(1U << p));
          x[p * n_ + q] =
              math_.over((p + q) % 2 == 0 ? cofactor : -cofactor, determinant(a, every, every));
        }
      }
      return x;
    }
    const auto eliminate = [&](int p, int k) {
      const T factor = math_.over(a[p * n_ + k], a[k * n_ + k]);
      subtract_multiple(&a[p * n_ + k], factor, &a[k * n_ + k], n_ - k);
      subtract_multiple(&x[p * n_], factor, &x[k * n_], n_);
      a[p * n_ + k] = 0;
    };
    for (int p = 0; p < n_; ++p) x[p * n_ + p] = 1;
    for (int k = 0; k < n_; ++k) {
      for (int p = k + 1; inversion == Inversion::pivoted_gauss_jordan && p < n_; ++p) {
        if (std::abs(a[p * n_ + k]) <= std::abs(a[k * n_ + k])) continue;
        std::swap_ranges(&a[p * n_], &a[p * n_] + n_, &a[k * n_]);
        std::swap_ranges(&x[p * n_], &x[p * n_] + n_, &x[k * n_]);
      }
      for (int p = inversion == Inversion::lu ? k + 1 : 0; p < n_; ++p) {
        if (p != k) eliminate(p, k);
      }
    }
    for (int k = n_ - 1; k >= 0; --k) {
      for (int p = 0; inversion == Inversion::lu && p < k; ++p) eliminate(p, k);
      for (int q = 0; q < n_; ++q) x[k * n_ + q] = math_.over(x[k * n_ + q], a[k * n_ + k]);
    }
    return x;
  }

  /// Of the minor whose rows and columns are these sets of bits, by cofactor expansion.
  T determinant(const Vector& a, unsigned rows, unsigned columns) const {
    if (rows == 0) return 1;
    T sum = 0;
    T sign = -1;
    for (int q = 0; q < n_; ++q) {
      if ((columns >> q & 1) == 0) continue;
      sum = math_.minus_product(sum, sign * a[std::countr_zero(rows) * n_ + q],
                                determinant(a, rows & (rows - 1), columns & ~(1U << q)));
      sign = -sign;
    }
    return sum;
  }

  const Arithmetic<T>& math() const { return math_; }
  int n() const { return n_; }

 private:
  Arithmetic<T> math_;
  const PreconditionerProblem& problem_;
  int n_;
};

/// Scores every solver on one problem.
template <class T>
void score_ilu0_solvers(const PreconditionerProblem& problem, const Solution& solution, Style style,
                        const std::string& matrix, Scores& scores) {
  const Ilu0Solvers<T> solvers(problem, style);
  const auto score = [&](const char* solver, const std::vector<T>& x) {
    scores.add(solver, matrix, worst_ratio(solution, x));
  };
  score("scalar", solvers.scalar());
  score("left-looking, Gauss-Jordan", solvers.left_looking(Inversion::gauss_jordan));
  score("left-looking, pivoted", solvers.left_looking(Inversion::pivoted_gauss_jordan));
  score("right-looking, LU", solvers.right_looking(Inversion::lu));
  if (problem.a.n_var <= 4) {
    score("left-looking, adjugate", solvers.left_looking(Inversion::adjugate));
    score("right-looking, adjugate", solvers.right_looking(Inversion::adjugate));
  }
}

}  // namespace warpcheck::reference
